"""Sending part of the blind sample to two annotators, by each task's overlap in Label Studio."""

import time

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from glossator.jobs.run import Run
from glossator.labelling.blind import is_double
from glossator.records import TaskRecord
from glossator.store.blind_tables import Doubled
from glossator.store.tables import Project, Task
from glossator.store.tasks import record_tasks
from glossator.studio.client import Studio
from glossator.studio.overlap import project_overlap, set_overlap

_TASKS_PER_RUN = 15


def run_double(run: Run) -> None:
    """Finished tasks are never reopened, and an overlap that someone else set is never changed."""
    service = run.service
    with service.store.session() as session:
        changes = _changes(session, run.project)
    if not changes:
        return
    service.require_studio()
    if (studio := service.studio_for(run.project)) is None:
        return
    run.progress("setting overlaps", 0, len(changes))
    numbers = list(changes)[:_TASKS_PER_RUN]
    usual = project_overlap(studio, run.project.number)
    for record in studio.tasks(run.project.number, numbers):
        if is_double(run.project, record.id):
            _raise(run, studio, record, changes[record.id])
        else:
            _lower(run, studio, record, changes[record.id], usual)
    read_at = time.time()
    records = studio.tasks(run.project.number, numbers)
    with service.store.writing(run.project.id) as (session, project):
        record_tasks(session, project, records, read_at)
        left = len(_changes(session, project))
    run.progress("setting overlaps", len(changes) - left, len(changes))
    if left:
        # A task that Label Studio no longer has stays listed until the next sync.
        run.again(delay=0 if left < len(changes) else service.settings.sync_seconds)


def _changes(session: Session, project: Project) -> dict[int, int]:
    """The store's ids by Label Studio's, in the order of the stream."""
    found = select(Task.number, Task.id, Task.overlap, Doubled.task_id.is_not(None)).outerjoin(Doubled)
    tasks = session.execute(found.where(Task.project_id == project.id, ~Task.done).order_by(Task.number))
    return {
        number: task_id
        for number, task_id, overlap, ours in tasks
        if (not ours and overlap == 1 if is_double(project, number) else ours)
    }


def _raise(run: Run, studio: Studio, record: TaskRecord, task_id: int) -> None:
    if record.overlap == 1 and all(annotation.skipped for annotation in record.annotations):
        # Noted afterwards: if the run is killed between the two, the overlap passes for the manager's and stays.
        set_overlap(studio, record, 2)
        with run.service.store.writing(run.project.id) as (session, _):
            session.merge(Doubled(task_id=task_id))


def _lower(run: Run, studio: Studio, record: TaskRecord, task_id: int, usual: int) -> None:
    if record.overlap == 2 and usual == 1:
        set_overlap(studio, record, 1)
    with run.service.store.writing(run.project.id) as (session, _):
        session.execute(delete(Doubled).filter_by(task_id=task_id))
