"""Assembling the application. A route is closed to callers without credentials unless it is opened here."""

import hmac
import time
from typing import Any

from flask import Flask, Response, jsonify, request

from glossator.limits import REQUEST_BYTES
from glossator.pages.site import create_pages
from glossator.server import protocol
from glossator.server.context import service
from glossator.server.errors import describe_error
from glossator.server.metrics import add_metrics
from glossator.service import Service
from glossator.store.facts import REFUSED_EVENT, get_fact, set_fact


def create_app(glossator: Service) -> Flask:
    app = Flask("glossator", static_folder=None)
    app.extensions["glossator"] = glossator
    app.config.update(MAX_CONTENT_LENGTH=REQUEST_BYTES, SECRET_KEY=glossator.settings.secret_key)
    add_metrics(app, glossator)
    app.before_request(_require_credentials)
    app.register_error_handler(Exception, _explain)
    app.register_blueprint(protocol.blueprint)
    app.register_blueprint(create_pages())
    return app


def _require_credentials() -> Response | None:
    """The pages check a person's sign-in themselves; all else but health takes the Basic credentials."""
    if request.endpoint == "protocol.health" or "pages" in request.blueprints:
        return None
    given = request.headers.get("Authorization", "")
    if hmac.compare_digest(given.encode(), service().settings.authorization.encode()):
        return None
    if request.endpoint == "protocol.webhook":
        _note_refused_event()
    response = jsonify(error="This route needs Glossator's Basic credentials. `glossator doctor` says how to add them.")
    response.status_code = 401
    response.headers["WWW-Authenticate"] = 'Basic realm="Glossator"'
    return response


def _note_refused_event() -> None:
    """For `doctor` and `status`: Label Studio shows nothing when an event fails."""
    with service().store.session() as session:
        if time.time() > (get_fact(session, REFUSED_EVENT) or 0) + 1:
            set_fact(session, REFUSED_EVENT, time.time())


def _explain(error: Exception) -> tuple[dict[str, Any], int]:
    message, status = describe_error(error)
    return {"error": message}, status
