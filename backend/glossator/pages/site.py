"""Assembling the pages. Whatever is registered here is closed to all but signed-in people."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, g, jsonify, make_response, render_template, request
from werkzeug import Response

from glossator.pages import access, audit, corpus_map, entrance, landing, lateral, revision
from glossator.pages import project as project_page
from glossator.pages.visits import studio_url
from glossator.server.context import service
from glossator.server.errors import describe_error
from glossator.store.tables import Project
from glossator.studio.layout import Kind


@dataclass(frozen=True)
class Section:
    """A page of every project of these kinds. The navigation links to its blueprint's route `page`."""

    blueprint: Blueprint
    title: str
    kinds: tuple[Kind, ...]


SECTIONS: list[Section] = [
    # The first that suits a project is its main page.
    Section(lateral.blueprint, "Lateral", (Kind.SENTENCES,)),
    Section(revision.blueprint, "Drafts", (Kind.REVISION,)),
    Section(project_page.blueprint, "Project", (Kind.SENTENCES, Kind.REVISION)),
    Section(audit.blueprint, "Audit", (Kind.SENTENCES,)),
    Section(corpus_map.blueprint, "Map", (Kind.SENTENCES,)),
]

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def create_pages() -> Blueprint:
    pages = Blueprint("pages", __name__, template_folder="templates", static_folder="static")
    pages.url_value_preprocessor(access.take_project_number)
    pages.url_defaults(access.add_project_number)
    pages.before_request(access.guard)
    pages.after_request(_add_headers)
    pages.context_processor(_template_values)
    pages.register_error_handler(Exception, _explain)
    pages.register_blueprint(entrance.blueprint)
    pages.register_blueprint(landing.blueprint)
    for section in SECTIONS:
        pages.register_blueprint(section.blueprint)
    return pages


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "pages.static":
        response.headers["Cache-Control"] = "no-store"
    return response


def _sections(project: Project) -> list[Section]:
    return [section for section in SECTIONS if project.layout.kind in section.kinds]


def _template_values() -> dict[str, Any]:
    return {
        "visitor": g.get("visit"),
        "project": g.get("project"),
        "csrf_token": access.csrf_token(),
        "sections": _sections,
        "studio_url": service().settings.studio_public_url or studio_url(service()),
    }


def _explain(error: Exception) -> Response:
    message, status = describe_error(error)
    body = jsonify(error=message) if access.wants_json() else render_template("error.html", message=message)
    return make_response(body, status)
