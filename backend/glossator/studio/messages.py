"""Label Studio's JSON, checked and turned into records. A fault is reported by the name of its field."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from glossator.records import (
    AnnotationRecord,
    Prediction,
    ProjectRecord,
    Region,
    StoredPrediction,
    TaskRecord,
)
from glossator.studio.results import read_regions
from glossator_models.errors import InputError

Model = TypeVar("Model", bound=BaseModel)
Id = Annotated[int, Field(ge=0, lt=2**63)]
# Some routes expand a related object where others give its id.
Reference = Annotated[Id | None, BeforeValidator(lambda v: v.get("id") if isinstance(v, dict) else v)]
Items = Annotated[list[Any], BeforeValidator(lambda v: [] if v is None else v)]


def _check(model: type[Model], body: Any, where: str = "") -> Model:
    try:
        return model.model_validate(body)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(str(step) for step in (where, *first["loc"]) if step != "") or "body"
        expected = "Input should be a JSON object" if first["type"] == "model_type" else first["msg"]
        raise InputError(f"{field}: {expected}.") from None


def _seconds(time: datetime | None) -> float:
    return time.timestamp() if time else 0.0


class _Identified(BaseModel):
    id: Id


class _Annotation(_Identified):
    result: Items = []
    task: Reference = None
    completed_by: Reference = None
    was_cancelled: bool = False
    created_at: datetime | None = None
    draft_created_at: datetime | None = None
    updated_at: datetime | None = None
    lead_time: float | None = Field(None, allow_inf_nan=False)
    parent_prediction: Reference = None

    def record(self) -> AnnotationRecord:
        # The lead time leaves out the breaks between sittings, and a draft shows no later prediction.
        began = _seconds(self.created_at) - (self.lead_time or 0)
        opened_at = min(began, _seconds(self.draft_created_at) or began) if self.parent_prediction else None
        regions = read_regions(self.result)
        updated_at = _seconds(self.updated_at)
        return AnnotationRecord(
            self.id, self.completed_by, updated_at, regions, self.was_cancelled, opened_at, self.lead_time
        )


class _Prediction(_Identified):
    result: Items = []
    score: float | None = None
    model_version: str | None = None

    def record(self) -> StoredPrediction:
        prediction = Prediction(read_regions(self.result), self.score or 0.0)
        return StoredPrediction(self.id, self.model_version or "", prediction)


class _Stamp(_Identified):
    updated_at: datetime | None = None


class _Task(_Stamp):
    data: dict[str, Any]
    created_at: datetime | None = None
    overlap: int = Field(1, ge=0, lt=2**31)
    annotations: list[_Annotation] = []
    predictions: list[_Prediction] = []
    # `drafts` lists only those of the token's owner.
    draft_exists: bool = False


class _Project(_Identified):
    created_at: datetime
    updated_at: datetime | None = None
    label_config: str | None = None
    title: str | None = None
    sampling: str | None = None
    model_version: str | None = None


def read_project(body: Any) -> ProjectRecord:
    project = _check(_Project, body, "project")
    return ProjectRecord(
        id=project.id,
        created=int(project.created_at.timestamp()),
        config=project.label_config or "",
        updated_at=_seconds(project.updated_at),
        title=project.title or "",
        by_uncertainty=project.sampling == "Uncertainty sampling",
        model_version=project.model_version or "",
    )


def read_task(body: Any, where: str = "task") -> TaskRecord:
    task = _check(_Task, body, where)
    annotations = [annotation.record() for annotation in task.annotations]
    predictions = [prediction.record() for prediction in task.predictions]
    updated_at, created_at = _seconds(task.updated_at), _seconds(task.created_at) or None
    return TaskRecord(
        task.id, task.data, updated_at, task.overlap, annotations, predictions, task.draft_exists, created_at
    )


def read_stamp(body: Any) -> tuple[int, float]:
    """A task's id and when it last changed."""
    stamp = _check(_Stamp, body, "task")
    return stamp.id, _seconds(stamp.updated_at)


def read_annotation(body: Any) -> AnnotationRecord:
    return _check(_Annotation, body, "annotation").record()


def read_prediction(body: Any) -> StoredPrediction:
    return _check(_Prediction, body, "prediction").record()


def _read_tasks(bodies: Sequence[Any], where: str) -> list[TaskRecord | InputError]:
    """One bad task does not spoil its batch, but a batch with no good one is a bad request."""
    tasks: list[TaskRecord | InputError] = []
    for position, body in enumerate(bodies):
        try:
            tasks.append(read_task(body, f"{where}.{position}"))
        except InputError as error:
            tasks.append(error)
    if tasks and isinstance(tasks[0], InputError) and not any(isinstance(t, TaskRecord) for t in tasks):
        raise tasks[0]
    return tasks


class _Call(BaseModel):
    project: str = Field(pattern=r"^[0-9]{1,18}\.[0-9]{1,18}$")

    def project_record(self, config: str | None) -> ProjectRecord:
        number, created = self.project.split(".")
        return ProjectRecord(int(number), int(created), config or "")


class _Setup(_Call):
    config: str | None = Field(alias="schema")


class _Context(BaseModel):
    result: Items = []


class _Params(BaseModel):
    context: _Context | None = None


class _Predict(_Call):
    label_config: str
    tasks: list[Any]
    params: _Params | None = None


@dataclass(frozen=True)
class PredictRequest:
    """`marked` is None unless the call is interactive; then it lists the regions marked, newest last."""

    project: ProjectRecord
    tasks: Sequence[TaskRecord | InputError]
    marked: Sequence[Region] | None


def read_setup(body: Any) -> ProjectRecord:
    setup = _check(_Setup, body)
    return setup.project_record(setup.config)


def read_predict(body: Any) -> PredictRequest:
    call = _check(_Predict, body)
    context = call.params.context if call.params else None
    marked = read_regions(context.result) if context else None
    return PredictRequest(call.project_record(call.label_config), _read_tasks(call.tasks, "tasks"), marked)


@dataclass(frozen=True)
class Event:
    project: ProjectRecord
    tasks: Sequence[TaskRecord] = ()
    deleted_tasks: Sequence[int] = ()
    deleted_annotations: Sequence[int] = ()
    train: bool = False


class _Event(BaseModel):
    action: str
    project: Any


class _TaskList(BaseModel):
    tasks: list[Any]


class _DeletedTasks(BaseModel):
    tasks: list[_Identified]


class _DeletedAnnotations(BaseModel):
    annotations: list[_Identified]


class _Annotated(BaseModel):
    annotation: _Annotation
    task: Any


class _ManyAnnotated(BaseModel):
    annotation: list[_Annotation]
    task: list[Any]


def read_event(body: Any) -> Event:
    """An action that we don't know still tells the project's current state."""
    event = _check(_Event, body)
    project = read_project(event.project)
    match event.action:
        case "TASKS_CREATED":
            tasks = _read_tasks(_check(_TaskList, body).tasks, "tasks")
            return Event(project, [task for task in tasks if isinstance(task, TaskRecord)])
        case "TASKS_DELETED":
            return Event(project, deleted_tasks=[task.id for task in _check(_DeletedTasks, body).tasks])
        case "ANNOTATION_CREATED" | "ANNOTATION_UPDATED":
            one = _check(_Annotated, body)
            return Event(project, [replace(read_task(one.task), annotations=[one.annotation.record()])])
        case "ANNOTATIONS_CREATED":
            return Event(project, _pair_up(_check(_ManyAnnotated, body)))
        case "ANNOTATIONS_DELETED":
            deleted = _check(_DeletedAnnotations, body).annotations
            return Event(project, deleted_annotations=[annotation.id for annotation in deleted])
    return Event(project, train=event.action == "START_TRAINING")


def _pair_up(many: _ManyAnnotated) -> list[TaskRecord]:
    by_task: dict[int | None, list[AnnotationRecord]] = {}
    for annotation in many.annotation:
        by_task.setdefault(annotation.task, []).append(annotation.record())
    tasks = (task for task in _read_tasks(many.task, "task") if isinstance(task, TaskRecord))
    return [replace(task, annotations=by_task.get(task.id, [])) for task in tasks]
