"""On one-sentence tasks, a lateral label is the whole of the work, so it becomes an annotation by its author.

A task gets one annotation for each author, from their latest batch in force. Nothing is added beside a person's own
annotation or draft, and nothing is removed once a person has touched it.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from uuid import NAMESPACE_OID, uuid5

from sqlalchemy import Select, exists, select, update
from sqlalchemy.orm import Session, aliased

from glossator.jobs.run import Run
from glossator.labelling.marks import delivered_batch
from glossator.records import Origin, Region, TaskRecord
from glossator.store.database import chunks
from glossator.store.tables import Annotation, Batch, BatchLabel, Task
from glossator.store.tasks import delete_annotations, record_tasks
from glossator.studio.client import Studio
from glossator.studio.transport import StudioError

log = logging.getLogger(__name__)

_UNSURE = 0
"""Stands for a label's annotation during a call that creates or deletes it, so that a killed run is finished."""

_READ_AT_ONCE = 10
"""Few, so that a task is written to within a second of finding it free."""

_SLICE_SECONDS = 2.0
_DRAFT_SECONDS = 300


def run_deliver(run: Run) -> None:
    service, project = run.service, run.project
    if project.layout.labelling.spans:
        return
    with service.store.session() as session:
        task_ids = session.scalars(_unsettled(project.id)).all()
    if not task_ids or (studio := service.studio_for(project)) is None:
        return
    spent, drafts = 0.0, False
    for done, ids in enumerate(chunks(task_ids, _READ_AT_ONCE)):
        run.progress("delivering labels", done * _READ_AT_ONCE, len(task_ids))
        with service.store.session() as session:
            tasks = {task.number: task for task in session.scalars(select(Task).where(Task.id.in_(ids)))}
            labels = _labels_of(session, ids)
        for record in studio.tasks(project.number, list(tasks)):
            began, task = time.monotonic(), tasks[record.id]
            if record.has_draft:
                drafts = True
            # Only writes count as a slice's work, so that tasks which must wait never keep the rest from their turn.
            elif _settle(run, studio, task, record, labels[task.id]):
                spent += time.monotonic() - began
        if spent > _SLICE_SECONDS:
            run.again()
            return
    if drafts:
        run.again(delay=_DRAFT_SECONDS)


def _unsettled(project_id: int) -> Select[int]:
    """Tasks with a label to add or to take back."""
    later, other = aliased(Batch), aliased(BatchLabel)
    superseded = exists().where(
        other.task_id == BatchLabel.task_id,
        later.id == other.batch_id,
        later.author.is_not_distinct_from(Batch.author),
        later.origin == Origin.LATERAL.value,
        later.undone_at.is_(None),
        later.created_at > Batch.created_at,
    )
    submitted = exists().where(
        Annotation.task_id == BatchLabel.task_id,
        Annotation.deleted_at.is_(None),
        ~Annotation.skipped,
        Annotation.seconds.is_not(None)
        | ~exists().where(other.annotation == Annotation.number, other.task_id == Annotation.task_id),
    )
    to_add = Batch.undone_at.is_(None) & BatchLabel.annotation.is_(None) & ~superseded & ~submitted
    to_remove = Batch.undone_at.is_not(None) & BatchLabel.annotation.is_not(None)
    lateral = (Batch.project_id == project_id, Batch.origin == Origin.LATERAL.value)
    found = (
        select(BatchLabel.task_id).join(Batch).where(*lateral, to_add | to_remove | (BatchLabel.annotation == _UNSURE))
    )
    return found.distinct().order_by(BatchLabel.task_id)


def _labels_of(session: Session, task_ids: Sequence[int]) -> defaultdict[int, list[tuple[BatchLabel, Batch]]]:
    found = select(BatchLabel, Batch).join(Batch).where(BatchLabel.task_id.in_(task_ids))
    labels = defaultdict(list)
    for label, batch in session.execute(found.where(Batch.origin == Origin.LATERAL.value).order_by(Batch.created_at)):
        labels[label.task_id].append((label, batch))
    return labels


def _settle(
    run: Run, studio: Studio, task: Task, record: TaskRecord, labels: Sequence[tuple[BatchLabel, Batch]]
) -> bool:
    """Bring one task's annotations in line with its batches. Returns whether that changed any."""
    layout = run.project.layout
    batches = {batch.id for _, batch in labels}
    made_from = {
        annotation.id: delivered_batch(annotation) for annotation in record.annotations if not annotation.skipped
    }
    ours = {batch_id: number for number, batch_id in made_from.items() if batch_id in batches}
    free = len(ours) == len(made_from)
    latest = {batch.author: batch.id for _, batch in labels if batch.undone_at is None}
    text = Task(data=record.data, fetched=task.fetched).text(layout).strip()
    changed = False
    for label, batch in labels:
        number, wanted = ours.get(batch.id), batch.id in latest.values()
        if number and not wanted:
            _note(run, label, _UNSURE)
            studio.delete_annotation(number)
            _note(run, label, None, deleted=number)
            changed = True
        elif number or not wanted:
            # One that a person deleted stays deleted for as long as its batch is in force.
            _note(run, label, number or (label.annotation or None if batch.undone_at is None else None), heard=record)
        elif not label.annotation:
            if free and label.quote == text and batch.label in layout.names:
                changed |= _create(run, studio, record, label, batch)
            else:
                _note(run, label, None, heard=record)
    return changed


def _create(run: Run, studio: Studio, record: TaskRecord, label: BatchLabel, batch: Batch) -> bool:
    layout = run.project.layout
    value = layout.labelling.label_values[batch.label]
    region = Region(layout.labelling.name, (value,), origin=Origin.LATERAL, batch=batch.id)
    _note(run, label, _UNSURE)
    try:
        unique_id = str(uuid5(NAMESPACE_OID, f"{batch.id} {record.id}"))
        made = studio.create_annotation(record.id, layout, [region], batch.author, unique_id)
    except StudioError as error:
        if error.status not in (400, 404):
            raise
        # Its task or its author is gone. The label still counts, and the others must not wait for it.
        log.warning("label not delivered", extra={"fields": {"task": record.id, "status": error.status}})
        _note(run, label, None)
        return False
    if made:
        _note(run, label, made.id, heard=replace(record, annotations=[made]))
    return made is not None


def _note(
    run: Run, label: BatchLabel, annotation: int | None, *, heard: TaskRecord | None = None, deleted: int | None = None
) -> None:
    """In one transaction with what Label Studio now holds, without waiting for its event."""
    with run.service.store.writing(run.project.id) as (session, project):
        row = update(BatchLabel).filter_by(batch_id=label.batch_id, task_id=label.task_id, start=label.start)
        session.execute(row.values(annotation=annotation))
        record_tasks(session, project, [heard] if heard else [])
        delete_annotations(session, project, [deleted] if deleted else [])
