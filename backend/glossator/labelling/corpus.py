"""A project's index, labels and labeller in memory, kept up to date at a cost in proportion to what changed."""

import logging
import shutil
import threading
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from glossator.labelling.blind import is_double
from glossator.labelling.coding import Coding, code_tasks
from glossator.labelling.sentences import document_key
from glossator.labelling.served import Served, served_labeller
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
    """A task with text. It has a `coding` once it has marks and is indexed."""

    id: int
    number: int
    title: str
    key: str
    revision: int
    done: bool
    marked: bool
    coding: Coding | None = None

    @property
    def codes(self) -> NDArray[np.int16] | None:
        return self.coding.codes if self.coding else None

    @property
    def adrift(self) -> bool:
        return self.coding is not None and self.coding.adrift


@dataclass(frozen=True)
class Corpus:
    """A snapshot. Rows mean something only within it: outside, a sentence is a task and a span.

    `visible` masks the rows that may be shown. The index lags behind deletions and edits; this does not.
    `entries` go by the store's task id, and `waiting` holds the ids of those that the index lacks.
    """

    project: Project
    index: SentenceIndex
    entries: Mapping[int, Entry]
    labels: Labels
    visible: NDArray[np.bool_]
    waiting: Set[int] = frozenset()
    served: Served | None = None

    def entry_of(self, key: str) -> Entry | None:
        """The task whose current text has this key."""
        entry = self.entries.get(_task_of(key))
        return entry if entry and entry.key == key else None

    def entry_at(self, row: int) -> Entry:
        return self.entries[_task_of(self.index.locate(row)[0])]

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
        entries = map(self.entries.__getitem__, self.waiting)
        return sorted(entries, key=lambda entry: (not entry.marked, entry.number))

    def is_sealed(self, entry: Entry) -> bool:
        """One of its two annotators has submitted it, and the other must not see how."""
        return not entry.done and entry.key in self.labels.finished and is_double(self.project, entry.number)

    @cached_property
    def shown_codes(self) -> NDArray[np.int16]:
        """The labels that annotators may see: none of a sealed task."""
        if not self.project.options.double_share:
            return self.labels.codes
        codes = self.labels.codes.copy()
        for rows in map(self.rows, filter(self.is_sealed, self.entries.values())):
            codes[rows.start : rows.stop] = UNLABELLED
        return codes

    @cached_property
    def has_marks(self) -> bool:
        return any(entry.marked for entry in self.entries.values())

    @cached_property
    def suggester(self) -> Suggester:
        labeller = self.served.labeller if self.served else None
        return Suggester(self.index, self.labels, labeller, self.project.options.precision)

    @cached_property
    def beliefs(self) -> NDArray[np.float32] | None:
        return self.served.beliefs.aligned(self.index, self.labels) if self.served else None


def _task_of(key: str) -> int:
    return int(key.partition(":")[0])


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
    before = old.entries if old else {}
    entries = dict(before)
    changed = _read_changes(session, project, entries, old.project.revision if old else 0)
    codes, visible, moved = _carry_over(old, index)
    touched = moved.union(changed)
    finished, assisted = (set(old.labels.finished), set(old.labels.assisted)) if old else (set(), set())
    waiting = set(old.waiting - touched) if old else set()
    labels = Labels(project.layout.names, codes, finished, assisted)
    corpus = Corpus(project, index, entries, labels, visible, waiting, served)

    fresh = [entries[task_id] for task_id in sorted(touched) if task_id in entries]
    earlier = {}
    for entry in filter(None, map(before.get, touched)):
        rows = corpus.rows(entry)
        codes[rows.start : rows.stop], visible[rows.start : rows.stop] = UNLABELLED, False
        finished.discard(entry.key)
        assisted.discard(entry.key)
        if entry.coding and corpus.entry_of(entry.key):
            earlier[entry.id] = entry.coding
    uncoded = [entry.id for entry in fresh if entry.marked and entry.coding is None and entry.key in index]
    codings = code_tasks(session, project, uncoded, lambda task_id: corpus.spans(entries[task_id]), earlier)
    for entry in fresh:
        if entry.id in codings:
            entries[entry.id] = entry = replace(entry, coding=codings[entry.id])
        rows = corpus.rows(entry)
        visible[rows.start : rows.stop] = True
        if not rows and entry.key not in index:
            waiting.add(entry.id)
        if rows and entry.coding:
            codes[rows.start : rows.stop] = entry.coding.codes
            finished.update([entry.key] * entry.coding.finished)
            assisted.update([entry.key] * entry.coding.assisted)
    return corpus


def _carry_over(old: Corpus | None, index: SentenceIndex) -> tuple[NDArray[np.int16], NDArray[np.bool_], set[int]]:
    """The codes and visibility of the rows that `index` shares with `old`, and the tasks of all other rows."""
    codes, visible = np.full(index.size, UNLABELLED, np.int16), np.zeros(index.size, np.bool_)
    if old is None:
        return codes, visible, set()
    shared, moved = index.compared_with(old.index)
    for now, then in shared:
        codes[now], visible[now] = old.labels.codes[then], old.visible[then]
    return codes, visible, set(map(_task_of, moved))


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
