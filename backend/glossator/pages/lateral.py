"""The lateral page and its calls. Views import the methods when first used, so that the server starts at once."""

from typing import Any, TypeVar

from flask import Blueprint, render_template, request
from pydantic import BaseModel, ValidationError
from sqlalchemy import select

from glossator.pages.access import accepts, current_project, visitor
from glossator.server.context import service
from glossator.store.tables import Project, Task
from glossator.studio.layout import Kind
from glossator_models.errors import InputError

Model = TypeVar("Model", bound=BaseModel)

blueprint = Blueprint("lateral", __name__, url_prefix="/projects/<int:number>/lateral")


def _project() -> Project:
    return current_project(Kind.SENTENCES)


def _checked(model: type[Model], values: Any) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}.") from None


def _number(name: str) -> int:
    given = request.args.get(name, "0")
    if not (given.isascii() and given.isdecimal() and len(given) < 19):
        raise InputError(f"{name}: Give a whole number.")
    return int(given)


@blueprint.get("")
def page() -> str:
    return render_template("lateral.html", documents=_project().layout.labelling.spans)


@blueprint.get("/overview")
def overview() -> dict[str, Any]:
    from glossator.lateral import reading

    return reading.overview(service(), _project())


@blueprint.get("/documents")
def documents() -> dict[str, Any]:
    from glossator.lateral.reading import list_documents

    return list_documents(service(), _project(), _number("around"), request.args.get("title", ""))


@blueprint.get("/unfinished")
def unfinished() -> dict[str, int | None]:
    """The nearest task that is not done: before the task `before`, or else after `after`."""
    found = select(Task.number).where(Task.project_id == _project().id, Task.digest != "", ~Task.done).limit(1)
    if before := _number("before"):
        found = found.where(Task.number < before).order_by(Task.number.desc())
    else:
        found = found.where(Task.number > _number("after")).order_by(Task.number)
    with service().store.session() as session:
        return {"task": session.scalar(found)}


@blueprint.get("/document")
def document() -> dict[str, Any]:
    from glossator.lateral.reading import read_document

    return read_document(service(), _project(), _number("task"), visitor().user, request.args.get("known", ""))


@blueprint.get("/similar")
def similar() -> dict[str, Any]:
    from glossator.lateral.listing import Query, list_similar

    return list_similar(service(), _project(), _checked(Query, request.args.to_dict()))


@blueprint.post("/batches")
@accepts(16 * 2**20)
def label() -> dict[str, Any]:
    from glossator.lateral.listing import Step, take_step

    return take_step(service(), _project(), _checked(Step, request.get_json()), visitor().user)


@blueprint.get("/batches")
def batches() -> dict[str, Any]:
    from glossator.lateral.history import list_batches

    return list_batches(service(), _project(), _number("skip"), visitor().user if _number("mine") else None)


@blueprint.get("/batches/<batch_id>")
def batch(batch_id: str) -> dict[str, Any]:
    from glossator.lateral.history import read_batch

    return read_batch(service(), _project(), batch_id)


@blueprint.post("/batches/<batch_id>/undo")
def undo(batch_id: str) -> dict[str, Any]:
    from glossator.labelling.corpus import current_corpus
    from glossator.lateral.batches import undo_batch
    from glossator.lateral.history import copies_left

    undone = undo_batch(service(), _project(), batch_id, by=visitor().user)
    # Now, so that nobody's next search waits for these labels to be worked out again.
    current_corpus(service(), _project().id)
    return {"label": undone.label, "left": copies_left(service(), _project(), batch_id)}


@blueprint.post("/batches/<batch_id>/redo")
def redo(batch_id: str) -> dict[str, Any]:
    from glossator.lateral.batches import redo_batch

    return {"label": redo_batch(service(), _project(), batch_id).label}


@blueprint.get("/second-look")
def second_look() -> dict[str, Any]:
    from glossator.lateral import history

    return history.second_look(service(), _project())
