"""Just enough of Label Studio's API for signing in, renewing predictions and stocking review tasks.

It answers at once and keeps nothing but projects and review tasks, so that a figure is Glossator's own. It refuses to
list a whole project: the job that re-reads it therefore waits, and changes nothing.
"""

import json
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from calls import project_of
from flask import Flask, request
from werkzeug.serving import make_server

from glossator.store.tables import DEFAULT_VERSION


def _application(config: str) -> Flask:
    app, task_ids = Flask(__name__), count(10**9)
    projects, tasks = {1: project_of(1, config)}, {}
    fixed = {
        "current-user/whoami": {"id": 1, "email": "annotator@example.com"},
        "predictions/": [{"id": 1, "model_version": DEFAULT_VERSION}],
        "webhooks/": [],
        "dm/columns": {"columns": []},
    }

    @app.get("/api/projects/")
    def listed() -> Any:
        return {"results": list(projects.values()), "next": None}

    @app.post("/api/projects/")
    def create() -> Any:
        return projects.setdefault(len(projects) + 1, project_of(len(projects) + 1, request.json["label_config"]))

    @app.get("/api/projects/<int:number>/")
    def project(number: int) -> Any:
        return projects.get(number) or ({}, 404)

    @app.post("/api/projects/<int:number>/import")
    def add(number: int) -> Any:
        added = {next(task_ids): task for task in request.json}
        tasks.update(added)
        return {"task_ids": list(added)}

    @app.get("/api/tasks/")
    def chosen() -> Any:
        if "query" not in request.args:
            return {}, 503
        numbers = json.loads(request.args["query"])["selectedItems"]["included"]
        found = [{"id": number, **tasks[number]} for number in numbers if number in tasks]
        return {"tasks": found, "total": len(found)}

    @app.route("/api/<path:route>", methods=["GET", "POST", "PATCH", "DELETE"])
    def other(route: str) -> Any:
        request.get_data()
        return fixed.get(route, ({}, 503)) if request.method == "GET" else {"id": next(task_ids)}

    return app


@contextmanager
def standing_in(config: str) -> Iterator[dict[str, str]]:
    """Yields the settings that point Glossator at it."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, _application(config), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield {"LABEL_STUDIO_URL": f"http://127.0.0.1:{server.port}", "LABEL_STUDIO_API_KEY": "token"}
    finally:
        server.shutdown()
