"""The consistency audit: the job's doubts and people's disputes as one list, and settling an item of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256

import numpy as np

from glossator.jobs.run import Run
from glossator.labelling.corpus import Corpus
from glossator.lateral.batches import apply_batch
from glossator.lateral.search import sentence_at
from glossator.oversight.reports import Report, find_row, make_report
from glossator.oversight.tallies import Tallies, latest_votes
from glossator.records import Origin
from glossator.service import Service
from glossator_models.audit import PROBABLE, audit_labels
from glossator_models.errors import InputError
from glossator_models.labels import UNLABELLED
from glossator_models.wording import has_words

KIND = "audit"
_KEPT = 5_000
"""The worst doubts. As they are settled, the next audit brings up the rest."""


class Fault(StrEnum):
    TWINS = "near-identical"
    DISPUTE = "disagreement"
    ERROR = "probable-error"


@dataclass(frozen=True, slots=True)
class Item:
    """A sentence to look at. `label` is the one that counts now, or None in a tie; `rivals` are those that could.

    A near-identical sentence is in `twin`, and has the first of `rivals`. A dispute may run on for
    several sentences, which `length` counts.
    """

    fault: Fault
    score: float
    row: int
    label: str | None
    rivals: Sequence[str]
    twin: int | None = None
    length: int = 1


def run_audit(run: Run) -> None:
    def make(corpus: Corpus) -> Report:
        labels, locate = corpus.labels, corpus.index.locate
        doubts = audit_labels(corpus.index, labels, run.progress) if (labels.codes != UNLABELLED).any() else []
        listed = [
            (
                locate(one.row),
                labels.name(one.row),
                one.label,
                one.score,
                one.other_row is not None and locate(one.other_row),
            )
            for one in doubts
            if has_words(corpus.index.text(one.row))
        ]
        return {"labels": _fingerprint(corpus), "doubts": listed[:_KEPT]}

    make_report(run, KIND, make)


def _fingerprint(corpus: Corpus) -> str:
    """Changes with the labels that count, and not with training, options or new documents."""
    digest = sha256(ascii((corpus.labels.names, corpus.index.encoder)).encode())
    for _, entry in sorted(corpus.entries.items()):
        if entry.codes is not None:
            digest.update(entry.key.encode() + entry.codes.tobytes())
    return digest.hexdigest()


def is_stale(report: Report | None, corpus: Corpus) -> bool:
    if report is None:
        return bool(np.any(corpus.labels.codes != UNLABELLED))
    return bool(report["labels"] != _fingerprint(corpus))


def open_items(report: Report | None, corpus: Corpus, tallies: Tallies) -> list[Item]:
    """Worst first: a tie, whose sentence has no label until it is settled, then by the weight against the label."""
    items = list(_disputes(corpus, tallies))
    disputed = {item.row + step for item in items for step in range(item.length)}
    items += [item for item in _doubts(report, corpus, tallies) if item.row not in disputed] if report else []
    return sorted(items, key=lambda item: (item.label is not None, -item.score, item.row))


def _doubts(report: Report, corpus: Corpus, tallies: Tallies) -> Iterator[Item]:
    """Those that still hold: labels may have been changed or settled since the job ran."""
    for (key, position), given, rival, score, other in report["doubts"]:
        row = find_row(corpus, key, position)
        if row is None or corpus.labels.name(row) != given or rival not in corpus.labels.names:
            continue
        tally = tallies.tasks.get(corpus.entry_at(row).id)
        if tally is None or position in tally.ruled:
            continue
        twin = find_row(corpus, *other) if other else None
        if twin is not None and corpus.labels.name(twin) == rival:
            yield Item(Fault.TWINS, score, row, given, [rival], twin)
        elif twin is None and score >= PROBABLE:
            yield Item(Fault.ERROR, score, row, given, [rival])


def _disputes(corpus: Corpus, tallies: Tallies) -> Iterator[Item]:
    for task_id, tally in tallies.tasks.items():
        for positions, verdict in tally.disputes.items():
            votes = latest_votes(verdict)
            against = Counter(vote.label for vote in votes if vote.label != verdict.label)
            row, rivals = (
                corpus.rows(corpus.entries[task_id])[positions.start],
                [label for label, _ in against.most_common()],
            )
            yield Item(Fault.DISPUTE, against.total() / len(votes), row, verdict.label, rivals, length=len(positions))


def sentence_id(corpus: Corpus, row: int) -> str:
    """Names a sentence of a task's present text, and nothing once that text changes."""
    return "{}/{}".format(*corpus.index.locate(row))


def settle(service: Service, corpus: Corpus, ids: Sequence[str], label: str, author: int) -> str:
    """Give these sentences an adjudicated label, and return the id of the batch that undoes it."""
    sentences = []
    for given in ids:
        named = re.fullmatch(r"(\d{1,18}:.+)/(\d{1,9})", given, re.ASCII)
        if named is None or (row := find_row(corpus, named[1], int(named[2]))) is None:
            raise InputError("That sentence's task has been edited or deleted. Reload the page.")
        sentences.append(sentence_at(corpus, row))
    # The lateral page's history shows a batch by its seed.
    seed = next(iter(sentences), None)
    applied = apply_batch(
        service, corpus.project, label, sentences, author=author, seed=seed, origin=Origin.ADJUDICATED
    )
    if applied.batch is None:
        raise InputError("That sentence's task has been deleted. Reload the page.")
    return applied.batch.id
