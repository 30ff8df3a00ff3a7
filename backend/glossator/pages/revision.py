"""The clerk's page: bringing one case in, and taking its revised text away."""

import re
from datetime import UTC, datetime
from io import BytesIO
from typing import TYPE_CHECKING

from flask import Blueprint, render_template, request, send_file
from sqlalchemy import select
from werkzeug import Response
from werkzeug.exceptions import NotFound

from glossator.files.limits import MAX_DOCUMENT_BYTES
from glossator.pages.access import PAGE_REQUEST_BYTES, accepts, current_project, visitor
from glossator.server.context import service
from glossator.store.facts import People
from glossator.store.tables import Annotation, Task
from glossator.store.versions import serving_version
from glossator.studio.layout import Kind
from glossator_models.errors import InputError

if TYPE_CHECKING:
    from glossator.drafting.submissions import Submission

blueprint = Blueprint("revision", __name__, url_prefix="/projects/<int:number>/revision")

_LISTED = 20
_CASE_BYTES = 16 * 2**20
"""Room for the reviser's limit on characters, however they are escaped."""
_TASK = "<int(max=9223372036854775807):task>"


@blueprint.get("")
def page() -> str:
    project = current_project(Kind.REVISION)
    skip = min(max(0, request.args.get("skip", 0, type=int)), 2**31)
    own = (
        select(Task.number, Task.title, Annotation.updated_at)
        .join(Annotation, Annotation.task_id == Task.id)
        .where(Annotation.project_id == project.id, Annotation.author == visitor().user)
        .where(~Annotation.skipped, Annotation.deleted_at.is_(None))
        .order_by(Annotation.updated_at.desc(), Annotation.number.desc())
    )
    with service().store.session() as session:
        rows = session.execute(own.offset(skip).limit(_LISTED + 1)).all()
        version = serving_version(session, project.id)
    return render_template(
        "revision.html",
        cases=[(number, title, datetime.fromtimestamp(at, UTC)) for number, title, at in rows[:_LISTED]],
        older=skip + _LISTED if len(rows) > _LISTED else None,
        version=version,
    )


@blueprint.post("/text")
@accepts(MAX_DOCUMENT_BYTES + PAGE_REQUEST_BYTES)
def read_upload() -> dict[str, str]:
    """The file's text, for the clerk to see before it becomes a task. Nothing is stored."""
    from glossator.files.text import text_from_bytes

    current_project(Kind.REVISION)
    if (file := request.files.get("file")) is None:
        raise InputError("Choose a file.")
    return {"text": text_from_bytes(file.read(), file.filename or "The file")}


@blueprint.post("/cases")
@accepts(_CASE_BYTES)
def bring() -> dict[str, str | int | None]:
    from glossator.drafting.intake import add_draft

    project, body = current_project(Kind.REVISION), request.get_json()
    given = [body.get(name, "") if isinstance(body, dict) else None for name in ("title", "facts", "draft")]
    title, facts, draft = (_text(value) for value in given)
    task = add_draft(service(), project, title, facts, draft)
    return {"task": task, "url": service().task_url(project, task)}


@blueprint.get(f"/{_TASK}")
def result(task: int) -> str:
    from glossator.drafting.changes import changes

    title, draft, submission, author = _submitted(task)
    return render_template(
        "revision_result.html",
        task=task,
        title=title,
        author=author,
        changes=changes(draft, submission.revised),
        task_url=service().task_url(current_project(), task),
    )


@blueprint.get(f"/{_TASK}.<any(txt, docx):kind>")
def download(task: int, kind: str) -> Response:
    from glossator.drafting.changes import changes
    from glossator.drafting.tracked_word import tracked_word

    title, draft, submission, author = _submitted(task)
    if kind == "txt":
        content = submission.revised.encode()
    else:
        content = tracked_word(changes(draft, submission.revised), author, submission.at)
    name = re.sub(r"[^\w()-]+", " ", title).strip()[:80]
    return send_file(BytesIO(content), as_attachment=True, download_name=f"{name} revised.{kind}")


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError("Send the title, the facts and the draft as text.")
    return value


def _submitted(number: int) -> tuple[str, str, "Submission", str]:
    """A task's title and draft, with the visitor's own submission, else the latest, and its author's name."""
    from glossator.drafting.submissions import submitted_cases

    project = current_project(Kind.REVISION)
    with service().store.session() as session:
        cases = submitted_cases(session, project, Task.number == number)
        if not cases:
            raise NotFound(f"Task {number} has no revised text. Submit it in Label Studio first.")
        (case,) = cases
        submission = max(case.submissions, key=lambda one: (one.author == visitor().user, one.at))
        own = submission.author == visitor().user
        author = visitor().name if own else People(session).name(submission.author)
        return session.get_one(Task, case.task).title, case.draft, submission, author
