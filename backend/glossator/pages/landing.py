"""Where the labelling screen's link leads: on to the lateral page, at the task that was open."""

import re
from contextlib import closing

from flask import Blueprint, g, redirect, request, url_for
from werkzeug import Response

from glossator.lateral.landing import find_open_task
from glossator.pages.access import open_project, visitor
from glossator.pages.visits import their_studio
from glossator.server.context import service
from glossator.studio.membership import streamed_tasks

blueprint = Blueprint("landing", __name__)


def _number(pattern: str, text: str) -> int | None:
    found = re.search(pattern.replace("N", r"([0-9]{1,18})\b"), text)
    return int(found[1]) if found else None


@blueprint.get("/lateral")
def land() -> Response:
    editor = request.args.get("from") or request.referrer or ""
    # The editor's address comes first, because a config is copied from project to project.
    number = _number("/projects/N/data", editor) or _number("^N", request.args.get("project", ""))
    if number is None:
        return redirect(url_for("pages.entrance.projects"))
    project = open_project(number)

    def served() -> list[int]:
        with closing(their_studio(visitor(), g.key)) as studio:
            return streamed_tasks(studio, project.number)

    length = _number("^N", request.args.get("length", ""))
    place = find_open_task(service(), project, length, _number("[?&]task=N", editor), served)
    task, offset = place or (None, None)
    return redirect(url_for("pages.lateral.page", number=number, task=task, at=offset))
