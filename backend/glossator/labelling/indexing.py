"""Getting tasks into the index and out of it: in jobs, and at once for a task that someone is opening."""

import shutil
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile

from sqlalchemy import select

from glossator.encoding import model_cache
from glossator.jobs.run import Run
from glossator.labelling.corpus import Corpus, Entry, current_corpus, index_folder
from glossator.labelling.sentences import task_document
from glossator.service import Service
from glossator.store.changes import INDEX_PARTS, labels_changed
from glossator.store.database import chunks
from glossator.store.jobs import owe
from glossator.store.tables import Project, Task
from glossator_models.documents import Document
from glossator_models.encoders import Encoder, default_encoder, load_encoder
from glossator_models.index import add_documents, compact, remove_documents
from glossator_models.sentences import detect_language

_SLICE_SENTENCES = 1_500
"""A job indexes about this many before it lets other work in."""

_LABELLED_AT_ONCE = 3
"""How many labelled tasks a request indexes besides its own, if the worker has not reached them."""

_SENTENCE_TASKS = 200
"""The same where a task is one sentence."""


def project_encoder(service: Service, project: Project) -> Encoder:
    name = project.options.encoder or _choose_encoder(service, project)
    return service.keep(("encoder", name), None, lambda: load_encoder(name, model_cache(service.settings.data_dir)))


def _choose_encoder(service: Service, known: Project) -> str:
    """Once, and for good: a later release's default must not mix with stored vectors."""
    with service.store.writing(known.id) as (session, project):
        if project.options.encoder:
            return project.options.encoder
        sample = session.scalars(select(Task).where(Task.project_id == project.id, Task.digest != "").limit(50))
        languages = Counter(detect_language(task.text(project.layout)) for task in sample)
        foreign = languages - Counter(en=languages["en"])
        # A multilingual encoder copes with English better than an English one does with anything else.
        language = foreign.most_common(1)[0][0] if 5 * foreign.total() > languages.total() else "en"
        project.chosen = {**project.chosen, "encoder": default_encoder(language)}
        return default_encoder(language)


def index_now(service: Service, corpus: Corpus, entries: Sequence[Entry]) -> Corpus:
    """The corpus with `entries` indexed, and the latest labelled tasks too, so that their labels count."""
    whole_documents = corpus.project.layout.labelling.spans
    labelled = sorted(takewhile(lambda entry: entry.marked, corpus.unindexed), key=lambda entry: -entry.revision)
    waiting = [entry for entry in entries if entry.key not in corpus.index]
    if waiting and not whole_documents:
        # The next ones will be asked for too, and a write per sentence would cost more than encoding them.
        waiting += islice((entry for entry in corpus.unindexed if entry.number > waiting[0].number), _SENTENCE_TASKS)
    waiting += labelled[: _LABELLED_AT_ONCE if whole_documents else _SENTENCE_TASKS]
    if not waiting:
        return corpus
    _add(service, corpus, _documents(service, corpus.project, waiting))
    return current_corpus(service, corpus.project.id)


def _documents(
    service: Service, project: Project, entries: Sequence[Entry], limit: int | None = None
) -> list[Document]:
    """The first of `entries`, until they have `limit` sentences."""
    documents, sentences = [], 0
    ids = list(dict.fromkeys(entry.id for entry in entries))
    with service.store.session() as session:
        for batch in chunks(ids, 5 if project.layout.labelling.spans else 500):
            for task in session.scalars(select(Task).where(Task.id.in_(batch), Task.digest != "").order_by(Task.id)):
                documents.append(task_document(project, task))
                sentences += len(documents[-1].sentences)
            if limit and sentences >= limit:
                break
    return documents


def _add(service: Service, corpus: Corpus, documents: Sequence[Document]) -> None:
    encoder = project_encoder(service, corpus.project)
    project = service.project(corpus.project.id)
    if project.options.encoder == encoder.name:
        add_documents(index_folder(service, project), documents, encoder, opened=corpus.index.segments)


def run_index(run: Run) -> None:
    """Index a slice of this part's tasks, labelled ones first, and drop what was deleted or edited."""
    service = run.service
    corpus = current_corpus(service, run.project.id)
    if outdated := [key for key in corpus.index.keys if corpus.entry_of(key) is None]:
        remove_documents(index_folder(service, corpus.project), outdated)
    if own := [entry for entry in corpus.unindexed if entry.id % INDEX_PARTS == run.part]:
        run.progress("indexing", len(corpus.entries) - len(corpus.unindexed), len(corpus.entries))
        _add(service, corpus, _documents(service, corpus.project, own, _SLICE_SENTENCES))
    after = current_corpus(service, run.project.id)
    run.progress("indexing", len(after.entries) - len(after.unindexed), len(after.entries))
    if any(entry.id % INDEX_PARTS == run.part for entry in after.unindexed):
        run.again()
    with service.store.writing(run.project.id) as (session, project):
        if outdated or after.index.needs_compaction:
            owe(session, project.id, "compact")
        if own and own[0].marked:
            labels_changed(session, project)
        elif not after.unindexed:
            owe(session, project.id, "learn", delay=2)
            owe(session, project.id, "review", delay=2)


def run_compact(run: Run) -> None:
    """Merge the index's segments, build Annoy where it is due, and clear removed text off the disk."""
    folder = index_folder(run.service, run.project)
    compact(folder, run.progress)
    for other in folder.parent.glob("*"):
        if other != index_folder(run.service, run.service.project(run.project.id)):
            shutil.rmtree(other, ignore_errors=True)
