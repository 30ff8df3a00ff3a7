"""The five routes that Label Studio calls."""

import json
from typing import Any

from flask import Blueprint, Response, request

from glossator.events import record_event
from glossator.predictions import answer_predict
from glossator.publishing import await_next_task
from glossator.server.context import service
from glossator.store.jobs import owe
from glossator.store.projects import all_projects, record_project
from glossator.store.tables import DEFAULT_VERSION
from glossator.studio.messages import read_event, read_predict, read_setup
from glossator_models.errors import InputError

blueprint = Blueprint("protocol", __name__)


def _body() -> Any:
    try:
        return json.loads(request.get_data(cache=False))
    except RecursionError:
        raise InputError("body: The JSON is nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"body: Not JSON ({getattr(error, 'msg', 'bad encoding')}).") from None


@blueprint.get("/health")
def health() -> dict[str, Any]:
    return {"status": "UP", "model_class": "Glossator"}


@blueprint.post("/setup")
def setup() -> dict[str, Any]:
    """Succeeds for an unsupported config too, because Label Studio would hide our message."""
    project = record_project(service().store, read_setup(_body()))
    if project.backend_url is None and service().studio():
        # A backend added by hand is saved only after this call, and then needs its webhook's credentials.
        with service().store.writing(project.id) as (session, _):
            owe(session, project.id, "sync", delay=2)
    await_next_task(service(), project)
    return {"model_version": project.model_version}


@blueprint.post("/predict")
def predict() -> Response:
    answers = answer_predict(service(), read_predict(_body()))
    # Label Studio stores nothing for an empty list, whereas an empty result would stay for good.
    pieces = [piece for answer in answers for piece in (b",", answer or b"[]")]
    return Response([b'{"results":[', *pieces[1:], b"]}"], mimetype="application/json")


@blueprint.post("/webhook")
def webhook() -> dict[str, Any]:
    record_event(service(), read_event(_body()))
    return {"status": "recorded"}


@blueprint.get("/versions")
def versions() -> dict[str, Any]:
    """Label Studio sees one fixed version per project; `glossator status` lists the trained ones."""
    with service().store.session() as session:
        return {"versions": sorted({DEFAULT_VERSION} | {project.model_version for project in all_projects(session)})}
