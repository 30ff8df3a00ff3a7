"""A project's index, labels and labeller in memory, kept up to date at a cost in proportion to what changed."""

import logging
import shutil
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from glossator.labelling.marks import marked_tasks
from glossator.labelling.sentences import document_key
from glossator.labelling.served import Served, served_labeller
from glossator.labelling.verdicts import verdicts
from glossator.service import Service
from glossator.store.changes import owe_indexing
from glossator.store.tables import Annotation, BatchLabel, Project, Task
from glossator.studio.layout import Kind
from glossator_models.documents import Span
from glossator_models.errors import DamagedArtefactError, InputError
from glossator_models.index import SentenceIndex
from glossator_models.labeller import Suggester
from glossator_models.labels import UNLABELLED, Labels

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Entry:
    """A task with text. `codes` has its sentences' labels, once it has marks and is indexed.

    `adrift` says that some mark's words are no longer in the text.
    """

    id: int
    number: int
    title: str
    key: str
    revision: int
    done: bool
    marked: bool
    finished: bool = False
    assisted: bool = False
    adrift: bool = False
    codes: NDArray[np.int16] | None = None


@dataclass(frozen=True)
class Corpus:
    """A snapshot. Rows mean something only within it: outside, a sentence is a task and a span.

    `visible` masks the rows that may be shown. The index lags behind deletions and edits; this does not.
    `entries` go by the store's task id.
    """

    project: Project
    index: SentenceIndex
    entries: Mapping[int, Entry]
    labels: Labels
    visible: NDArray[np.bool_]
    served: Served | None = None

    def entry_of(self, key: str) -> Entry | None:
        """The task whose current text has this key."""
        entry = self.entries.get(int(key.partition(":")[0]))
        return entry if entry and entry.key == key else None

    def entry_at(self, row: int) -> Entry:
        return self.entries[int(self.index.locate(row)[0].partition(":")[0])]

    def rows(self, entry: Entry) -> range:
        """Empty until the task is indexed."""
        return self.index.rows(entry.key) if entry.key in self.index else range(0)

    def spans(self, entry: Entry) -> list[Span]:
        return self.index.spans(entry.key) if entry.key in self.index else []

    def row_at(self, entry: Entry, span: Span) -> int | None:
        """The sentence that overlaps `span` most."""
        overlaps = [min(end, span.end) - max(start, span.start) for start, end in self.spans(entry)]
        return self.rows(entry)[int(np.argmax(overlaps))] if overlaps and max(overlaps) > 0 else None

    @cached_property
    def unindexed(self) -> list[Entry]:
        """Labelled tasks first."""
        waiting = (entry for entry in self.entries.values() if entry.key not in self.index)
        return sorted(waiting, key=lambda entry: (not entry.marked, entry.number))

    @cached_property
    def suggester(self) -> Suggester:
        labeller = self.served.labeller if self.served else None
        return Suggester(self.index, self.labels, labeller, self.project.options.precision)

    @cached_property
    def beliefs(self) -> NDArray[np.float32] | None:
        return self.served.beliefs.aligned(self.index, self.labels) if self.served else None


def index_folder(service: Service, project: Project) -> Path:
    """One per encoder, so that vectors of two encoders never meet."""
    encoder = sha256((project.options.encoder or "").encode()).hexdigest()[:12]
    return service.folder(project) / "indexes" / encoder


def current_corpus(service: Service, project_id: int) -> Corpus:
    """With everything that the store and the index hold now. Cheap when nothing has changed."""
    keeper = service.keep(("corpus", project_id), None, _Keeper)
    with keeper.lock:
        project = service.project(project_id)
        layout = project.layout
        if layout.kind is not Kind.SENTENCES:
            raise InputError(f"{project.name} does not label sentences. {layout.problem or ''}".strip())
        old = keeper.corpus
        if old and (old.project.layout.main, old.project.options.encoder) != (
            layout.main,
            project.options.encoder,
        ):
            old = None
        index = _current_index(service, project, old.index if old else None)
        with service.store.session() as session:
            served = served_labeller(service, session, project)
            if old is None or old.index is not index or old.project.revision != project.revision:
                keeper.corpus = _advance(session, old, project, index, served)
            elif old.served is not served or old.project.pages_url != project.pages_url:
                keeper.corpus = replace(old, project=project, served=served)
        assert keeper.corpus
        return keeper.corpus


class _Keeper:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.corpus: Corpus | None = None


def _current_index(service: Service, project: Project, old: SentenceIndex | None) -> SentenceIndex:
    folder = index_folder(service, project)
    try:
        return SentenceIndex.open(folder) if old is None else old.refreshed()
    except DamagedArtefactError as error:
        log.warning("rebuilding the index: %s", error)
    shutil.rmtree(folder, ignore_errors=True)
    with service.store.writing(project.id) as (session, _):
        owe_indexing(session, project)
    return SentenceIndex.open(folder)


def _advance(
    session: Session, old: Corpus | None, project: Project, index: SentenceIndex, served: Served | None
) -> Corpus:
    entries = dict(old.entries) if old else {}
    changed = _read_changes(session, project, entries, old.project.revision if old else 0)
    same_rows = old is not None and old.index is index
    candidates = [entries[task_id] for task_id in changed if task_id in entries] if same_rows else entries.values()
    uncoded = [entry.id for entry in candidates if entry.marked and entry.codes is None and entry.key in index]
    corpus = Corpus(project, index, entries, Labels([], np.empty(0, np.int16)), index.live)
    entries.update(_coded(session, corpus, uncoded))

    if old and same_rows:
        codes, visible = old.labels.codes.copy(), old.visible.copy()
        finished, assisted = set(old.labels.finished), set(old.labels.assisted)
        for before in filter(None, map(old.entries.get, changed)):
            rows = old.rows(before)
            codes[rows.start : rows.stop], visible[rows.start : rows.stop] = UNLABELLED, False
            finished.discard(before.key)
            assisted.discard(before.key)
        fresh: Iterable[Entry] = filter(None, map(entries.get, changed))
    else:
        codes, visible = np.full(index.size, UNLABELLED, np.int16), np.zeros(index.size, np.bool_)
        finished, assisted, fresh = set(), set(), entries.values()
    for entry in fresh:
        rows = corpus.rows(entry)
        visible[rows.start : rows.stop] = True
        if rows and entry.codes is not None:
            codes[rows.start : rows.stop] = entry.codes
            finished.update([entry.key] * entry.finished)
            assisted.update([entry.key] * entry.assisted)
    labels = Labels(project.layout.names, codes, finished, assisted)
    return Corpus(project, index, entries, labels, visible, served)


def _read_changes(session: Session, project: Project, entries: dict[int, Entry], since: int) -> list[int]:
    """Bring `entries` up to date, without labels yet, and return the ids of the tasks that changed."""
    marked = exists().where(Annotation.task_id == Task.id) | exists().where(BatchLabel.task_id == Task.id)
    columns = select(Task.id, Task.number, Task.title, Task.digest, Task.revision, Task.done, marked)
    rows = session.execute(columns.where(Task.project_id == project.id, Task.revision > since)).all()
    for task_id, number, title, digest, revision, done, has_marks in rows:
        if digest:
            key = document_key(project, task_id, digest)
            entries[task_id] = Entry(task_id, number, title, key, revision, done, has_marks)
        else:
            entries.pop(task_id, None)
    return [row[0] for row in rows]


def _coded(session: Session, corpus: Corpus, task_ids: list[int]) -> dict[int, Entry]:
    code = {name: position for position, name in enumerate(corpus.project.layout.names)}
    coded = {}
    for marked in marked_tasks(session, corpus.project, task_ids):
        entry = corpus.entries[marked.task.id]
        spans = corpus.spans(entry)
        codes = np.full(len(spans), UNLABELLED, np.int16)
        for position, verdict in verdicts(marked, spans, code).items():
            if verdict.label is not None:
                codes[position] = code[verdict.label]
        assisted = any(annotation.assisted for annotation in marked.annotations)
        adrift = any(mark.span is None for mark in marked.marks)
        finished = bool(marked.annotations)
        coded[entry.id] = replace(entry, codes=codes, finished=finished, assisted=assisted, adrift=adrift)
    return coded
