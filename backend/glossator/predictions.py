"""Answering `/predict`, for any kind of project."""

import json
import logging
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select, update

from glossator.limits import PREDICT_SECONDS
from glossator.records import Origin, Prediction, Region, TaskRecord
from glossator.service import Service
from glossator.store.jobs import hold_back, owe
from glossator.store.projects import record_project
from glossator.store.tables import Project, Task
from glossator.store.tasks import record_tasks, tasks_by_number
from glossator.studio.layout import Kind
from glossator.studio.messages import PredictRequest
from glossator.studio.results import write_prediction
from glossator.task_files import fetch_file
from glossator_models.errors import GlossatorError

log = logging.getLogger(__name__)

_HEAD_START_SECONDS = 3
"""A request indexes the new task that it is asked about. The job would meanwhile encode the same sentences."""


def predict_task(service: Service, project: Project, task: Task, marked: Sequence[Region] | None = None) -> Prediction:
    """`marked` is None for a task being opened, and the regions marked so far for an interactive call."""
    # Imported here so that each kind of project loads only its own models.
    match project.layout.kind:
        case Kind.SENTENCES if marked is None:
            from glossator.labelling.suggestions import predict

            return predict(service, project, task)
        case Kind.SENTENCES if marked:
            from glossator.lateral.probe import answer_probe

            return answer_probe(service, project, task, marked)
        case Kind.REVISION:
            from glossator.drafting.proposals import propose

            return propose(service, project, task, marked)
    return Prediction()


def answer_predict(service: Service, request: PredictRequest) -> list[bytes | None]:
    """One answer per task, as JSON. None means no prediction for now, which makes Label Studio ask again next time.

    Each is written out at once: a thousand take 250 MB, and writing them together would halt all other requests.
    """
    deadline = time.monotonic() + PREDICT_SECONDS
    known = record_project(service.store, request.project)
    records = [task for task in request.tasks if isinstance(task, TaskRecord)]
    with service.store.writing(known.id) as (session, project):
        if record_tasks(session, project, records)["tasks added"]:
            hold_back(session, project.id, "index", _HEAD_START_SECONDS)
        tasks = tasks_by_number(session, project.id, (record.id for record in records))
    answers: dict[int, bytes] = {}
    notes = []
    for record in records:
        task = tasks[record.id]
        if time.monotonic() > deadline or project.layout.problem:
            break
        try:
            if task.awaits_file and (studio := service.studio()):
                task = fetch_file(service, studio, project, task)
            if not task.problem:
                prediction = predict_task(service, project, task, request.marked)
                written = write_prediction(project.layout, prediction, project.model_version)
                answers[task.number] = json.dumps(written, separators=(",", ":")).encode()
                notes.append(note_prediction(project, task, prediction))
        except GlossatorError as error:
            log.warning("no prediction: %s", error, extra={"fields": {"project": project.number, "task": task.number}})
        except Exception:
            log.exception("no prediction", extra={"fields": {"project": project.number, "task": task.number}})
    if request.marked is None:
        remember_predictions(service, project, notes)
    return [answers.get(task.id) if isinstance(task, TaskRecord) else None for task in request.tasks]


def note_prediction(project: Project, task: Task, prediction: Prediction) -> dict[str, Any]:
    """What we keep of a prediction that was made at `project`'s revision."""
    return {
        "id": task.id,
        "prediction": prediction.digest,
        "predicted_revision": project.revision,
        "score": prediction.score,
        "offered": sum(region.origin is Origin.SUGGESTION for region in prediction.regions),
    }


def remember_predictions(service: Service, project: Project, notes: Sequence[dict[str, Any]]) -> None:
    """Record what Label Studio now holds."""
    if notes:
        with service.store.writing(project.id) as (session, latest):
            since = select(Task.id).where(Task.project_id == project.id, Task.revision > project.revision)
            if session.scalar(since.where(Task.deleted_at.is_not(None)).limit(1)):
                # They may quote a task that was deleted while they were made, so none counts as unchanged.
                notes = [{**note, "prediction": ""} for note in notes]
            session.execute(update(Task), notes)
            if latest.revision != project.revision:
                owe(session, project.id, "publish", delay=1)
