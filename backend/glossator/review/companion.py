"""The review project that accompanies a sentence project."""

from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from glossator.service import Service
from glossator.store.jobs import owe
from glossator.store.projects import record_project
from glossator.store.review_tables import ReviewBookmark, ReviewOffer
from glossator.store.tables import Project
from glossator.studio.client import Studio
from glossator.studio.layout import Kind
from glossator.studio.review import add_list_view
from glossator.studio.templates import read_template
from glossator.wiring import ensure_webhook
from glossator_models.errors import GlossatorError

_TITLE_CHARACTERS = 50

# Tasks that people asked about are put first through `show_overlap_first`; see `studio.review`.
_SETTINGS: dict[str, Any] = {
    "sampling": "Sequential sampling",
    "show_overlap_first": True,
    "skip_queue": "IGNORE_SKIPPED",
}


def note_gone(session: Session, project: Project, gone: bool) -> None:
    """Record whether Label Studio has the project. Its review tasks lose their quotes with it, and regain them."""
    if gone != project.gone:
        session.execute(update(ReviewOffer).filter_by(project_id=project.id).values(settled=False))
    # Owed even with no change: the review project may have been out of reach until now.
    if gone or project.gone:
        owe(session, project.id, "review")
    project.gone = gone


def companion_of(session: Session, project: Project) -> Project | None:
    """None if it has none, or if review tasks are turned off."""
    return existing_companion(session, project) if project.options.review else None


def existing_companion(session: Session, project: Project) -> Project | None:
    return session.scalar(select(Project).filter_by(parent_id=project.id, gone=False).order_by(Project.id.desc()))


def ensure_companion(service: Service, studio: Studio, project: Project, backend_url: str) -> None:
    """Make the review project or repair it. It has no backend: any prediction would cancel the ticks."""
    with service.store.session() as session:
        known = existing_companion(session, project)
    found = studio.project(known.number) if known else None
    if known and found and found.created == known.created:
        usable = record_project(service.store, found).layout.kind is Kind.REVIEW
        config = {} if usable else {"label_config": read_template("review")}
        record_project(service.store, studio.update_project(known.number, **_SETTINGS, **config))
        _attach(service, studio, project, known, backend_url)
        return
    if known:
        with service.store.writing(known.id) as (_, lost):
            lost.gone = True
    if project.layout.kind is Kind.SENTENCES and project.options.review:
        _create(service, studio, project, backend_url)


def _create(service: Service, studio: Studio, project: Project, backend_url: str) -> None:
    title = f"Review: {project.name}"[:_TITLE_CHARACTERS]
    description = f"Kept stocked by Glossator. Each task labels many similar sentences of project {project.number}."
    record = studio.create_project(title, read_template("review"), description=description, **_SETTINGS)
    companion = record_project(service.store, record)
    try:
        add_list_view(studio, record.id)
        _attach(service, studio, project, companion, backend_url)
    except GlossatorError:
        with service.store.writing(companion.id) as (session, companion):
            session.delete(companion)
        studio.delete_project(record.id)
        raise


def _attach(service: Service, studio: Studio, project: Project, known: Project, backend_url: str) -> None:
    with service.store.writing(known.id) as (_, companion):
        companion.parent_id = project.id
    ensure_webhook(service, studio, known.number, backend_url, moved_from=known.backend_url)
    with service.store.writing(known.id) as (_, companion):
        companion.backend_url = backend_url
    with service.store.writing(project.id) as (session, _):
        for project_id in (project.id, known.id):
            if session.get(ReviewBookmark, project_id) is None:
                session.add(ReviewBookmark(project_id=project_id, revision=0))
        owe(session, project.id, "review")
