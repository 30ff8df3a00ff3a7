"""The guard before every page: a signed-in person, a project they can open, a small body and a CSRF token."""

import hmac
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlencode

from flask import current_app, g, redirect, request, url_for
from sqlalchemy import select
from werkzeug import Response
from werkzeug.exceptions import Forbidden, NotFound, Unauthorized

from glossator.pages.visits import find_visit
from glossator.server.context import service
from glossator.store.projects import all_projects
from glossator.store.tables import Project
from glossator.store.visit_tables import Visit
from glossator.studio.layout import Kind

View = TypeVar("View", bound=Callable[..., Any])

PAGE_REQUEST_BYTES = 2**20
_SIGN_IN_FILES = ("pages.css", "icon.svg")
_NEW_PROJECT_SECONDS = 3


def visitor() -> Visit:
    """The signed-in person: `user` is their id in Label Studio."""
    visit: Visit = g.visit
    return visit


def current_project(kind: Kind | None = None) -> Project:
    """The project that `<int:number>` in the route names, which the visitor is known to have access to."""
    project: Project = g.project
    if kind and project.layout.kind is not kind:
        raise NotFound(f"{project.name} has no such page. {project.layout.problem or ''}".strip())
    return project


def visible_projects() -> list[Project]:
    _recheck()
    with service().store.session() as session:
        return [project for project in all_projects(session) if _may_open(project)]


def accepts(size: int) -> Callable[[View], View]:
    """Lets a route take a body of up to `size` bytes. Put it below the route's decorator."""

    def allow(view: View) -> View:
        view.__dict__["request_bytes"] = size
        return view

    return allow


def _signed(purpose: str) -> str:
    return hmac.new(service().settings.secret_key.encode(), purpose.encode(), "sha256").hexdigest()


def cookie_name() -> str:
    """Browsers share cookies between ports, so it differs from Label Studio's and from another Glossator's."""
    return f"glossator_{_signed('cookie')[:8]}"


def csrf_token() -> str:
    return _signed(f"csrf {g.get('key', '')}")


def wants_json() -> bool:
    return request.is_json or request.accept_mimetypes.best == "application/json"


def take_project_number(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.number = values.pop("number", None) if values else None


def add_project_number(endpoint: str, values: dict[str, Any]) -> None:
    if "project" in g and current_app.url_map.is_endpoint_expecting(endpoint, "number"):
        values.setdefault("number", g.project.number)


def guard() -> Response | None:
    g.key = request.cookies.get(cookie_name(), "")
    request.max_content_length = PAGE_REQUEST_BYTES
    if request.endpoint == "pages.static" and (request.view_args or {}).get("filename") in _SIGN_IN_FILES:
        return None
    if request.endpoint not in ("pages.entrance.sign_in", "pages.entrance.sign_out"):
        if (visit := find_visit(service(), g.key)) is None:
            if wants_json() or request.method not in ("GET", "HEAD"):
                raise Unauthorized("You are signed out. Reload the page to sign in again.")
            return redirect(url_for("pages.entrance.sign_in", next=_asked_for()))
        g.visit = visit
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        view = current_app.view_functions[request.endpoint or ""]
        request.max_content_length = request.max_form_memory_size = getattr(view, "request_bytes", PAGE_REQUEST_BYTES)
        _check_csrf()
    if g.number is not None:
        g.project = open_project(g.number)
    return None


def _asked_for() -> str:
    if request.endpoint == "pages.landing.land" and request.referrer:
        # It reads the editor's address, which the browser will not send again after signing in.
        return f"{url_for(request.endpoint)}?{urlencode({**request.args.to_dict(), 'from': request.referrer})}"
    return request.script_root + request.full_path.rstrip("?")


def _check_csrf() -> None:
    given = request.headers.get("X-CSRF-Token") or request.form.get("csrf", "")
    # Another port of this host counts as the same site for cookies, and could plant its own.
    ours = request.headers.get("Sec-Fetch-Site", "same-origin") in ("same-origin", "none")
    if not (ours and g.key and hmac.compare_digest(given.encode(), csrf_token().encode())):
        raise Forbidden("This request did not come from a current Glossator page. Reload the page and try again.")


def _may_open(project: Project) -> bool:
    return [project.number, project.created] in visitor().projects


def _recheck() -> None:
    """A project may have been made since Label Studio was last asked."""
    if (visit := find_visit(service(), g.key, _NEW_PROJECT_SECONDS)) is None:
        raise Unauthorized("Label Studio no longer accepts your token. Reload the page to sign in again.")
    g.visit = visit


def open_project(number: int) -> Project:
    """By its id in Label Studio, if the visitor has access to it."""
    with service().store.session() as session:
        named = session.scalars(select(Project).filter_by(number=number)).all() if number < 2**63 else []
    if named and not any(map(_may_open, named)):
        _recheck()
    if (project := next(filter(_may_open, named), None)) is None:
        raise NotFound(f"There is no project {number} that is connected to Glossator and that your token can open.")
    return project
