"""The map's page. Views import the methods when first used, so that the server starts at once."""

from typing import Any

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from glossator.pages.access import current_project
from glossator.server.context import service
from glossator.studio.layout import Kind

blueprint = Blueprint("map", __name__, url_prefix="/projects/<int:number>/map")


@blueprint.get("")
def page() -> str:
    from glossator.labelling.corpus import current_corpus
    from glossator.oversight import mapping
    from glossator.pages.reports import open_report

    corpus = current_corpus(service(), current_project(Kind.SENTENCES).id)
    return render_template(
        "map.html", **open_report(corpus, mapping.KIND, mapping.is_stale), waiting=len(corpus.unindexed)
    )


@blueprint.get("/points")
def points() -> dict[str, Any]:
    from glossator.labelling.corpus import current_corpus
    from glossator.lateral.reading import overview
    from glossator.oversight import mapping
    from glossator.oversight.reports import load_report

    project = current_project(Kind.SENTENCES)
    report = load_report(service(), project, mapping.KIND) or {"points": []}
    return {**mapping.show_map(report, current_corpus(service(), project.id)), **overview(service(), project)}


@blueprint.post("/draw")
def draw() -> Response:
    from glossator.oversight import mapping
    from glossator.oversight.reports import ask_for_report

    ask_for_report(service(), current_project(Kind.SENTENCES), mapping.KIND)
    return redirect(url_for(".page"), 303)
