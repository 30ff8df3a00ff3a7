"""Answering `/predict`, for any kind of project."""

import logging
import time
from collections.abc import Mapping, Sequence

from sqlalchemy import update

from glossator.limits import PREDICT_SECONDS
from glossator.records import Origin, Prediction, Region, TaskRecord
from glossator.service import Service
from glossator.store.jobs import owe
from glossator.store.projects import record_project
from glossator.store.tables import Project, Task
from glossator.store.tasks import record_tasks, tasks_by_number
from glossator.studio.layout import Kind
from glossator.studio.messages import PredictRequest
from glossator.task_files import fetch_file
from glossator_models.errors import GlossatorError

log = logging.getLogger(__name__)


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


def answer_predict(service: Service, request: PredictRequest) -> tuple[Project, list[Prediction | None]]:
    """One answer per task. None means no prediction for now, which makes Label Studio ask again next time."""
    deadline = time.monotonic() + PREDICT_SECONDS
    known = record_project(service.store, request.project)
    records = [task for task in request.tasks if isinstance(task, TaskRecord)]
    with service.store.writing(known.id) as (session, project):
        record_tasks(session, project, records)
        tasks = tasks_by_number(session, project.id, (record.id for record in records))
    answers: dict[int, Prediction] = {}
    for record in records:
        task = tasks[record.id]
        if time.monotonic() > deadline or project.layout.problem:
            break
        try:
            if task.awaits_file and (studio := service.studio()):
                task = fetch_file(service, studio, project, task)
            if not task.problem:
                answers[task.id] = predict_task(service, project, task, request.marked)
        except GlossatorError as error:
            log.warning("no prediction: %s", error, extra={"fields": {"project": project.number, "task": task.number}})
        except Exception:
            log.exception("no prediction", extra={"fields": {"project": project.number, "task": task.number}})
    if request.marked is None:
        remember_predictions(service, project, answers)
    ids = [tasks[task.id].id if isinstance(task, TaskRecord) else 0 for task in request.tasks]
    return project, [answers.get(task_id) for task_id in ids]


def remember_predictions(service: Service, project: Project, predictions: Mapping[int, Prediction]) -> None:
    """Note what Label Studio now holds, by task id, as made at `project`'s revision."""
    rows = [
        {
            "id": task_id,
            "prediction": prediction.digest,
            "predicted_revision": project.revision,
            "score": prediction.score,
            "offered": sum(region.origin is Origin.SUGGESTION for region in prediction.regions),
        }
        for task_id, prediction in predictions.items()
    ]
    if rows:
        with service.store.writing(project.id) as (session, latest):
            session.execute(update(Task), rows)
            if latest.revision != project.revision:
                owe(session, project.id, "publish", delay=1)
