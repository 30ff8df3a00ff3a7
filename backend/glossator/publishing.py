"""Replacing our outdated predictions in Label Studio, which never asks twice about a task.

Tasks that a batch touched and the next few in the stream go first; the rest follow in a throttled sweep.
"""

import logging
import time

from sqlalchemy import ColumnElement, Select, select, update
from sqlalchemy.orm import Session

from glossator.jobs.run import Run
from glossator.limits import SETUP_SECONDS
from glossator.predictions import note_prediction, predict_task, remember_predictions
from glossator.records import StoredPrediction
from glossator.service import Service
from glossator.store.tables import DEFAULT_VERSION, Job, Project, Task
from glossator.studio.client import Studio
from glossator_models.errors import InputError

log = logging.getLogger(__name__)

_NEXT_IN_STREAM = 5
_SLICE_SECONDS = 1.0
_SWEEP_PAUSE_SECONDS = 2.0


def is_ours(project: Project, stored: StoredPrediction) -> bool:
    """A backend added by hand predicts under the default version until we have learnt its title."""
    return stored.version in (project.model_version, DEFAULT_VERSION)


def _open_tasks(project: Project) -> Select[int]:
    return select(Task.id).where(Task.project_id == project.id, ~Task.done)


def _outdated(project: Project) -> ColumnElement[bool]:
    """A task without a prediction gets a fresh one when opened, but ordering by uncertainty needs all scores."""
    wanted = Task.digest != "" if project.by_uncertainty else Task.prediction.is_not(None)
    return wanted & (Task.predicted_revision < project.revision) & Task.problem.is_(None)


def _next_outdated(session: Session, project: Project, count: int) -> list[int]:
    order = (Task.score, Task.number) if project.by_uncertainty else (Task.number,)
    stream = session.scalars(_open_tasks(project).order_by(*order).limit(count)).all()
    return list(session.scalars(select(Task.id).where(Task.id.in_(stream), _outdated(project)).order_by(*order)))


def _pick(session: Session, project: Project) -> tuple[list[int], bool]:
    """The next tasks to renew, and whether they are urgent."""
    outdated = _open_tasks(project).where(_outdated(project)).order_by(Task.predicted_revision, Task.number).limit(20)
    touched = outdated.where(Task.revision > Task.predicted_revision, Task.prediction.is_not(None))
    urgent = _next_outdated(session, project, _NEXT_IN_STREAM) or list(session.scalars(touched))
    return (urgent, True) if urgent else (list(session.scalars(outdated)), False)


def run_publish(run: Run) -> None:
    service, project = run.service, run.project
    with service.store.session() as session:
        task_ids, _ = _pick(session, project)
    if not task_ids or project.layout.problem or not (studio := service.studio_for(project)):
        return
    deadline = time.monotonic() + _SLICE_SECONDS
    for task_id in task_ids:
        _renew(service, studio, project, task_id)
        if time.monotonic() > deadline:
            break
    with service.store.session() as session:
        task_ids, urgent = _pick(session, project)
    if task_ids:
        run.again(delay=0 if urgent else _SWEEP_PAUSE_SECONDS)


def _renew(service: Service, studio: Studio, project: Project, task_id: int) -> None:
    with service.store.session() as session:
        task = session.get_one(Task, task_id)
    try:
        prediction = predict_task(service, project, task)
    except InputError as error:
        # It keeps the prediction that it has, and must not hold up the tasks behind it.
        log.warning("prediction not renewed: %s", error, extra={"fields": {"task": task.number}})
        with service.store.session() as session:
            session.execute(update(Task).filter_by(id=task_id).values(predicted_revision=project.revision))
        return
    if prediction.digest != task.prediction:
        ours = [stored for stored in studio.predictions(project.number, task.number) if is_ours(project, stored)]
        for stored in ours:
            studio.replace_prediction(stored.id, project.layout, prediction, project.model_version)
        if not ours and project.by_uncertainty and studio.tasks(project.number, [task.number]):
            studio.create_prediction(task.number, project.layout, prediction, project.model_version)
    remember_predictions(service, project, [note_prediction(project, task, prediction)])


def await_next_task(service: Service, project: Project) -> None:
    """Give the job a moment to renew the stream's next task.

    Label Studio calls `/setup` just before it reads that task's stored prediction, a fraction of a second
    after the submission that outdated it. Usually there is no stored one, and nothing to wait for.
    """
    if service.studio() is None or project.layout.problem:
        return
    deadline = time.monotonic() + SETUP_SECONDS
    while time.monotonic() < deadline:
        with service.store.session() as session:
            job = session.get(Job, (project.id, "publish", 0))
            if job is None or job.failures or not _next_outdated(session, project, 1):
                return
        time.sleep(0.03)
