"""Signing in and out, and the list of projects."""

import re

from flask import Blueprint, g, make_response, redirect, render_template, request, url_for
from werkzeug import Response

from glossator.pages.access import cookie_name, visible_projects
from glossator.pages.visits import VISIT_SECONDS, begin_visit, end_visit, new_key
from glossator.server.context import service
from glossator.server.errors import describe_error
from glossator_models.errors import GlossatorError

blueprint = Blueprint("entrance", __name__)


@blueprint.get("/")
def projects() -> str:
    return render_template("projects.html", projects=[one for one in visible_projects() if one.parent_id is None])


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> Response:
    problem, status = None, 200
    if request.method == "POST":
        try:
            key = begin_visit(service(), request.form.get("token", "").strip())
        except GlossatorError as error:
            problem, status = describe_error(error)
        else:
            end_visit(service(), g.key)
            return _with_key(redirect(_destination(), 303), key)
    # The form's CSRF token needs a key too. It opens nothing, and is replaced on signing in.
    fresh, g.key = not g.key, g.key or new_key()
    response = make_response(render_template("sign_in.html", problem=problem), status)
    return _with_key(response, g.key) if fresh else response


@blueprint.post("/sign-out")
def sign_out() -> Response:
    end_visit(service(), g.key)
    response = redirect(url_for(".sign_in"), 303)
    response.delete_cookie(cookie_name())
    return response


def _destination() -> str:
    """The page that was asked for, if it is one of ours."""
    asked = request.args.get("next", "")
    return asked if re.fullmatch(r"/(?!/)[^\\\x00-\x20]*", asked) else url_for(".projects")


def _with_key(response: Response, key: str) -> Response:
    # Behind a proxy that ends TLS, only the browser's Origin tells.
    secure = request.is_secure or (request.origin or "").startswith("https:")
    response.set_cookie(cookie_name(), key, max_age=VISIT_SECONDS, httponly=True, samesite="Lax", secure=secure)
    return response
