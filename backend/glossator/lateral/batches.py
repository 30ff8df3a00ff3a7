"""Labelling many sentences in one step, and taking any one such step back."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import uuid4

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from glossator.labelling.marks import Mark, anchor, marked_tasks
from glossator.records import Origin
from glossator.service import Service
from glossator.store.changes import labels_changed
from glossator.store.database import chunks
from glossator.store.jobs import owe
from glossator.store.tables import Annotation, Batch, BatchLabel, Project, Task
from glossator_models.documents import Span
from glossator_models.errors import InputError

_CLOCK_SKEW_SECONDS = 20
"""How far two servers' clocks may differ."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence as someone saw it: `quote` stood at `span` in the task with the store's id `task`."""

    task: int
    span: Span
    quote: str


@dataclass(frozen=True)
class Applied:
    """`changed` are stored too, but count for nothing while their words are not in the text. `gone` are not
    stored, because their task was deleted. `batch` is None if all were gone."""

    batch: Batch | None
    labelled: Sequence[Sentence]
    changed: Sequence[Sentence]
    gone: Sequence[Sentence]
    repeated: bool = False


def apply_batch(
    service: Service,
    project: Project,
    label: str,
    sentences: Sequence[Sentence],
    *,
    author: int | None,
    seed: Sentence | None = None,
    origin: Origin = Origin.LATERAL,
    batch_id: str | None = None,
    review: int | None = None,
) -> Applied:
    """Give `sentences` the label with this name. The seed is only noted: list it too to label it.

    A `batch_id` that was applied before changes nothing, even if that batch has since been undone.
    """
    batch_id = batch_id or uuid4().hex
    _check(project, label, sentences, batch_id)
    distinct = list({(sentence.task, sentence.span.start): sentence for sentence in sentences}.values())
    with service.store.session() as session:
        changed = set(_no_longer_there(session, project, distinct))
    with service.store.writing(project.id) as (session, project):
        live = _live_tasks(session, project, [sentence.task for sentence in (*distinct, *filter(None, [seed]))])
        kept = [sentence for sentence in distinct if sentence.task in live]
        batch = session.get(Batch, batch_id)
        if repeated := batch is not None:
            if (batch.project_id, batch.author, batch.label) != (project.id, author, label):
                raise InputError(f"The batch id {batch_id} is taken by another batch.")
        elif kept:
            batch = Batch(id=batch_id, project_id=project.id, author=author, label=label, origin=origin.value)
            batch.review, batch.created_at = review, time.time()
            if seed and seed.task in live:
                batch.seed_task_id, (batch.seed_start, batch.seed_end) = seed.task, seed.span
            _store(session, project, batch, kept)
    return Applied(
        batch,
        labelled=[sentence for sentence in kept if sentence not in changed],
        changed=[sentence for sentence in kept if sentence in changed],
        gone=[sentence for sentence in distinct if sentence.task not in live],
        repeated=repeated,
    )


def _check(project: Project, label: str, sentences: Sequence[Sentence], batch_id: str) -> None:
    if label not in project.layout.names:
        raise InputError(f"{project.name} has no label {label[:80]!r}. Its labelling config may have changed.")
    if not sentences:
        raise InputError("A batch needs at least one sentence.")
    if not re.fullmatch(r"[\w.:-]{1,80}", batch_id, re.ASCII):
        raise InputError("A batch id is up to 80 letters, digits and any of . : - _")
    for sentence in sentences:
        start, end = sentence.span
        if start < 0 or not sentence.quote or end - start != len(sentence.quote):
            raise InputError(f"The span {start}-{end} does not fit a sentence of {len(sentence.quote)} characters.")


def _no_longer_there(session: Session, project: Project, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    by_task: dict[int, list[Sentence]] = {}
    for sentence in sentences:
        by_task.setdefault(sentence.task, []).append(sentence)
    for ids in chunks(list(by_task), 200):
        for task in session.scalars(select(Task).where(Task.id.in_(ids))):
            text = task.text(project.layout)
            yield from (one for one in by_task[task.id] if anchor(text, one.span, one.quote) is None)


def _live_tasks(session: Session, project: Project, task_ids: Sequence[int]) -> set[int]:
    # The project is compared here: given the choice, SQLite would walk the project's whole index.
    found = select(Task.id, Task.project_id).where(Task.deleted_at.is_(None))
    rows = (row for ids in chunks(task_ids) for row in session.execute(found.where(Task.id.in_(ids))))
    return {task_id for task_id, project_id in rows if project_id == project.id}


def _store(session: Session, project: Project, batch: Batch, sentences: Sequence[Sentence]) -> None:
    session.add(batch)
    session.flush()
    rows = [
        {"batch_id": batch.id, "task_id": one.task, "start": one.span.start, "end": one.span.end, "quote": one.quote}
        for one in sentences
    ]
    session.execute(insert(BatchLabel), rows)
    _announce(session, project, sentences)


def _announce(session: Session, project: Project, sentences: Sequence[Sentence]) -> None:
    labels_changed(session, project, sorted({sentence.task for sentence in sentences}))
    if project.layout.main and not project.layout.main.spans:
        owe(session, project.id, "deliver")


def find_batch(session: Session, project: Project, batch_id: str) -> Batch:
    batch = session.get(Batch, batch_id) if batch_id.isprintable() else None
    if batch is None or batch.project_id != project.id:
        raise InputError(f"{project.name} has no batch {batch_id[:80]!r}.")
    return batch


def batch_sentences(session: Session, batch_id: str) -> list[Sentence]:
    """As they were when it was made, less those of deleted tasks."""
    columns = select(BatchLabel.task_id, BatchLabel.start, BatchLabel.end, BatchLabel.quote)
    rows = session.execute(columns.filter_by(batch_id=batch_id).order_by(BatchLabel.task_id, BatchLabel.start))
    return [Sentence(task_id, Span(start, end), quote) for task_id, start, end, quote in rows]


def undo_batch(service: Service, project: Project, batch_id: str, *, by: int | None) -> Batch:
    """Its labels stop counting, and no other batch is touched. Safe to repeat. See `submitted_copies`."""
    with service.store.writing(project.id) as (session, project):
        batch = find_batch(session, project, batch_id)
        if batch.undone_at is None:
            batch.undone_at, batch.undone_by = time.time(), by
            _announce(session, project, batch_sentences(session, batch_id))
    return batch


def redo_batch(service: Service, project: Project, batch_id: str) -> Batch:
    """Take back an undo. The batch keeps its author and its time. Safe to repeat."""
    with service.store.writing(project.id) as (session, project):
        batch = find_batch(session, project, batch_id)
        if batch.undone_at is not None:
            batch.undone_at = batch.undone_by = None
            _announce(session, project, batch_sentences(session, batch_id))
    return batch


def submitted_copies(session: Session, project: Project, batch_id: str) -> list[tuple[Task, Mark]]:
    """The batch's labels that a person has submitted in a document. They are that person's, and an undo leaves them."""
    since = find_batch(session, project, batch_id).created_at - _CLOCK_SKEW_SECONDS
    touched = select(BatchLabel.task_id).filter_by(batch_id=batch_id)
    later = select(Annotation.task_id).where(Annotation.task_id.in_(touched), Annotation.recorded_at >= since)
    task_ids = list(filter(None, session.scalars(later.distinct())))
    return [
        (marked.task, mark)
        for marked in marked_tasks(session, project, task_ids)
        for mark in marked.marks
        if mark.batch == batch_id and mark.annotation is not None
    ]
