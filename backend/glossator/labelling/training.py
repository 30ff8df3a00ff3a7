"""Training the labeller as labels accumulate. Between runs, new labels act through the neighbours."""

import time
from dataclasses import asdict

import numpy as np

from glossator.jobs.run import Run
from glossator.labelling.corpus import Corpus, current_corpus
from glossator.store.tables import Version
from glossator.store.versions import State, add_version, newest_version
from glossator.versions import remove_unused_files
from glossator_models.labeller import Beliefs, train_labeller
from glossator_models.labels import UNLABELLED

_CHANGED_SHARE = 0.05
"""Training reads every label, so it waits for this share of them to change: its cost per label stays level."""

_PATIENCE_SECONDS = 1800
"""Fewer changes than that are trained on after this long."""


def run_learn(run: Run) -> None:
    corpus = current_corpus(run.service, run.project.id)
    examples = int(np.count_nonzero(corpus.labels.codes != UNLABELLED))
    with run.service.store.session() as session:
        last = newest_version(session, run.project.id)
    if any(entry.marked for entry in corpus.unindexed):
        run.again(delay=2, asked=run.asked)
    elif examples == 0:
        _retire(run, corpus)
    elif (wait := 0 if run.asked else _wait(corpus, last, examples)) == 0:
        _train(run, corpus, examples, number=last.number + 1 if last else 1)
    else:
        _extend_beliefs(run, corpus)
        if wait is not None:
            run.again(delay=wait)


def _wait(corpus: Corpus, last: Version | None, examples: int) -> float | None:
    """Seconds until training is due, or None if nothing has changed since the last run."""
    if last is None or corpus.served is None or last.details.get("labels") != list(corpus.labels.names):
        return 0
    touched = (entry.codes for entry in corpus.entries.values() if entry.revision > last.revision)
    changed = sum(max(1, int(np.count_nonzero(codes != UNLABELLED))) for codes in touched if codes is not None)
    changed = max(changed, abs(examples - last.examples))
    if changed >= _CHANGED_SHARE * last.examples:
        return 0
    return max(0, last.created_at + _PATIENCE_SECONDS - time.time()) if changed else None


def _train(run: Run, corpus: Corpus, examples: int, number: int) -> None:
    incumbent = corpus.served.labeller if corpus.served else None
    training = train_labeller(corpus.index, corpus.labels, incumbent=incumbent, progress=run.progress)
    if not training.worse:
        folder = run.service.version_folder(corpus.project, number)
        training.labeller.save(folder / "labeller")
        Beliefs.compute(training.labeller, corpus.index, None, run.progress).save(folder / "beliefs")
    with run.service.store.writing(run.project.id) as (session, project):
        add_version(
            session,
            project,
            refusal=training.reason if training.worse else None,
            asked=run.asked or incumbent is None,
            number=number,
            encoder=corpus.project.options.encoder,
            revision=corpus.project.revision,
            examples=examples,
            score=training.evaluation.macro_f1,
            details={"labels": list(corpus.labels.names), "evaluation": asdict(training.evaluation)},
        )
    remove_unused_files(run.service, corpus.project)


def _extend_beliefs(run: Run, corpus: Corpus) -> None:
    """Give tasks indexed since training their label probabilities, which order similar sentences."""
    served = corpus.served
    if served is None or all(key in served.beliefs.documents for key in corpus.index.keys):
        return
    beliefs = Beliefs.compute(served.labeller, corpus.index, served.beliefs, run.progress)
    beliefs.save(run.service.version_folder(corpus.project, served.version.number) / "beliefs")
    with run.service.store.writing(run.project.id) as (session, _):
        session.get_one(Version, (run.project.id, served.version.number)).changed_at = time.time()


def _retire(run: Run, corpus: Corpus) -> None:
    """With every label deleted, nothing is left that a model could rest on."""
    if corpus.served:
        with run.service.store.writing(run.project.id) as (session, _):
            session.get_one(Version, (run.project.id, corpus.served.version.number)).state = State.EARLIER
