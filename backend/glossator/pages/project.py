"""The project page: progress, quality, agreement, the blind sample, jobs and versions."""

import math
from collections import Counter
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from glossator.oversight.curve import learning_curve
from glossator.pages.access import current_project
from glossator.records import Origin
from glossator.server.context import service
from glossator.status import project_status, service_problems
from glossator.store.changes import ask_for_training
from glossator.store.facts import People
from glossator.store.projects import set_options
from glossator.store.tables import Job, Project
from glossator.store.versions import State, roll_back
from glossator.studio.layout import Kind
from glossator_models.errors import InputError

blueprint = Blueprint("project", __name__, url_prefix="/projects/<int:number>/project")


@blueprint.get("")
def page() -> str:
    project = current_project()
    kind = project.layout.kind
    figures = {Kind.SENTENCES: _labelling, Kind.REVISION: _revising}.get(kind, lambda _: {})(project)
    with service().store.session() as session:
        status = project_status(session, project)
        problems = [*service_problems(session), *status.problems]
        people = People(session)
        training = session.get(Job, (project.id, "retrain" if kind is Kind.REVISION else "learn", 0))
    return render_template(
        "project.html",
        kind=kind,
        status=status,
        problems=problems,
        people=people,
        asked=training is not None and training.asked_at is not None,
        serving=next((version for version in status.versions if version.state == State.SERVING), None),
        curve=learning_curve(status.versions),
        **figures,
    )


def _labelling(project: Project) -> dict[str, Any]:
    from glossator.labelling.corpus import current_corpus
    from glossator.lateral.reading import overview
    from glossator.oversight.progress import blind_sample, summarise
    from glossator.oversight.tallies import tally_tasks
    from glossator_models.agreement import ENOUGH

    corpus = current_corpus(service(), project.id)
    tallies = tally_tasks(service(), corpus)
    blind, shared = blind_sample(service(), corpus, tallies)
    return {
        "overview": overview(service(), project),
        "tallies": tallies,
        "summary": None if tallies.waiting else summarise(corpus.labels.names, tallies),
        "blind": blind,
        "shared": shared,
        "origins": list(Origin),
        "enough": ENOUGH,
    }


def _revising(project: Project) -> dict[str, Any]:
    from glossator.oversight.decisions import Outcome, count_outcomes

    outcomes = count_outcomes(service(), project)
    return {"outcomes": outcomes, "all_outcomes": sum(outcomes.values(), Counter()), "Outcome": Outcome}


def _back(section: str) -> Response:
    return redirect(url_for(".page", _anchor=section), 303)


@blueprint.post("/blind")
def set_blind_sample() -> Response:
    shares = {"blind_share": _share("blind"), "double_share": _share("double")}
    set_options(service().store, current_project(Kind.SENTENCES).id, shares)
    return _back("blind")


def _share(field: str) -> float:
    percent = request.form.get(field, math.nan, type=float)
    if not 0 <= percent <= 100:
        raise InputError(f"The {field} share must be a percentage from 0 to 100.")
    return round(percent / 100, 6)


@blueprint.post("/train")
def train() -> Response:
    with service().store.writing(current_project().id) as (session, project):
        ask_for_training(session, project)
    return _back("versions")


@blueprint.post("/versions/<int:version>/serve")
def serve_version(version: int) -> Response:
    with service().store.writing(current_project().id) as (session, project):
        roll_back(session, project, version)
    return _back("versions")
