"""Reading a project from Label Studio to repair whatever its events missed, or never announce."""

import time
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from glossator.jobs.run import Run
from glossator.publishing import is_ours
from glossator.records import TaskRecord
from glossator.review.companion import note_gone
from glossator.service import Service
from glossator.store.database import chunks
from glossator.store.facts import PEOPLE, set_fact
from glossator.store.jobs import owe
from glossator.store.projects import record_project
from glossator.store.tables import Project, Task
from glossator.store.tasks import Tally, delete_tasks, record_tasks, tasks_by_number
from glossator.studio.client import Studio
from glossator.task_files import fetch_file
from glossator.wiring import adopt_backend
from glossator_models.errors import GlossatorError
from glossator_models.progress import Progress, no_progress

_TASKS_PER_RUN = 200
"""The job reads at least this many whole tasks before it lets other work in."""


class ProjectGoneError(GlossatorError):
    """Label Studio no longer has the project."""


def run_sync(run: Run) -> None:
    began = time.monotonic()
    service = run.service
    unfinished = False
    if studio := service.studio():
        try:
            project = _refresh_project(service, studio, run.project)
        except ProjectGoneError:
            run.again(delay=10 * service.settings.sync_seconds)
            return
        if project.backend_url is None and project.parent_id is None:
            project = adopt_backend(service, studio, project)
        changed, missing = _differences(service, studio, project, everything=False)
        # Each run lists every task, so it reads for as long again: the whole then takes time in proportion.
        deadline = 2 * time.monotonic() - began
        _read(service, studio, project, missing, run.progress)
        done = 0
        while done < len(changed) and (done == 0 or time.monotonic() < deadline):
            _read(service, studio, project, changed[done : done + _TASKS_PER_RUN], no_progress)
            done = min(len(changed), done + _TASKS_PER_RUN)
            run.progress("reading tasks", done, len(changed))
        unfinished = done < len(changed) or _fetch_files(service, studio, project, _TASKS_PER_RUN)
    # A slow listing earns Label Studio a rest, but one stalled call must not put off repairs without bound.
    usual = service.settings.sync_seconds
    run.again(delay=0 if unfinished else min(max(usual, 10 * (time.monotonic() - began)), 20 * usual))


def sync_project(
    service: Service,
    known: Project,
    *,
    dry_run: bool = False,
    everything: bool = True,
    progress: Progress = no_progress,
) -> Tally:
    """Read every task, or without `everything` those whose time has moved, and say what differed."""
    studio = service.require_studio()
    project = known if dry_run else _refresh_project(service, studio, known)
    if dry_run and service.studio_for(project) is None:
        raise _gone(project)
    changed, missing = _differences(service, studio, project, everything)
    tally = _read(service, studio, project, changed + missing, progress, dry_run)
    if not dry_run:
        _fetch_files(service, studio, project, None)
    return tally


def _gone(project: Project) -> ProjectGoneError:
    return ProjectGoneError(f"Label Studio no longer has {project.name}. Its labels are kept, and can be exported.")


def _refresh_project(service: Service, studio: Studio, known: Project) -> Project:
    record = studio.project(known.number)
    gone = record is None or record.created != known.created
    if gone or known.gone:
        with service.store.writing(known.id) as (session, project):
            note_gone(session, project, gone)
    if record is None or gone:
        raise _gone(known)
    people = {str(person.id): person.name for person in studio.people()}
    with service.store.session() as session:
        set_fact(session, PEOPLE, people)
    return record_project(service.store, record)


def _differences(service: Service, studio: Studio, project: Project, everything: bool) -> tuple[list[int], list[int]]:
    """The tasks that changed there since they were last read, and those of ours that it did not list."""
    with service.store.session() as session:
        columns = select(Task.number, Task.synced_at).filter_by(project_id=project.id, deleted_at=None)
        known = dict(session.execute(columns).all())
    stamps = studio.task_stamps(project.number)
    changed = [number for number, stamp in stamps.items() if everything or known.get(number) != stamp]
    return sorted(changed), sorted(known.keys() - stamps.keys())


def _read(
    service: Service,
    studio: Studio,
    known: Project,
    numbers: Sequence[int],
    progress: Progress,
    dry_run: bool = False,
) -> Tally:
    """A task is deleted only if asking for it by id fails too: pages of a list shift as people work."""
    tally = Tally()
    for done, batch in enumerate(chunks(numbers, 50)):
        progress("reading tasks", 50 * done, len(numbers))
        read_at = time.time()
        records = studio.tasks(known.number, batch)
        absent = sorted(set(batch) - {record.id for record in records})
        if absent and service.studio_for(known) is None:
            raise _gone(known)
        with service.store.writing(known.id) as (session, project):
            tally += record_tasks(session, project, records, read_at)
            tally += delete_tasks(session, project, absent)
            tally += _note_predictions(session, project, records)
            if dry_run:
                session.rollback()
    return tally


def _note_predictions(session: Session, project: Project, records: Sequence[TaskRecord]) -> Tally:
    tasks = tasks_by_number(session, project.id, (record.id for record in records))
    renewed = 0
    for record in records:
        task = tasks[record.id]
        ours = [stored.prediction.digest for stored in record.predictions if is_ours(project, stored)]
        if not ours and task.prediction is not None:
            task.prediction, task.predicted_revision = None, 0
        elif ours and task.prediction not in (*ours, ""):
            task.prediction, task.predicted_revision = ours[-1], 0
        renewed += bool(ours) and not task.done and task.predicted_revision < project.revision
    if renewed:
        owe(session, project.id, "publish")
    return Tally({"predictions to check and renew": renewed})


def _fetch_files(service: Service, studio: Studio, project: Project, limit: int | None) -> bool:
    """Whether there may be more to fetch."""
    with service.store.session() as session:
        waiting = session.scalars(select(Task).filter_by(project_id=project.id, awaits_file=True)).all()
    fetched = 0
    for task in waiting:
        fetched += not fetch_file(service, studio, project, task).awaits_file
        if fetched == limit:
            return True
    return False
