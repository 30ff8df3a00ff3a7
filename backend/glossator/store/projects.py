"""Finding projects, and keeping each one's config and options."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from glossator.records import ProjectRecord
from glossator.store.changes import labels_changed, texts_changed
from glossator.store.database import Store, UnknownProjectError
from glossator.store.jobs import owe
from glossator.store.tables import Project, Task
from glossator.store.tasks import describe_text


def all_projects(session: Session) -> list[Project]:
    return list(session.scalars(select(Project).order_by(Project.number, Project.created)))


def find_project(session: Session, number: int | None) -> Project:
    """By its id in Label Studio; with None, the only project that there is."""
    current = {project.number: project for project in sorted(all_projects(session), key=lambda p: not p.gone)}
    main = [project for project in current.values() if project.parent_id is None]
    if number is None and len(main) == 1:
        return main[0]
    if number in current:
        return current[number]
    if not main:
        raise UnknownProjectError("This data folder has no project yet. Run `glossator connect`.")
    known = ", ".join(f"{project.number} ({project.name})" for project in main)
    opening = "Name a project with --project" if number is None else f"Project {number} is not connected"
    raise UnknownProjectError(f"{opening}. Connected: {known}.")


def record_project(store: Store, record: ProjectRecord) -> Project:
    """The store's project, created or brought up to date. Writes nothing if nothing has changed."""
    found = select(Project).filter_by(number=record.id, created=record.created)
    with store.session() as session:
        project = session.scalar(found)
    if project is None:
        # Another request may be creating it too.
        with suppress(IntegrityError), store.session() as session:
            session.add(created := Project(number=record.id, created=record.created))
            session.flush()
            owe(session, created.id, "sync", delay=1)
        with store.session() as session:
            project = session.scalars(found).one()
    if not _is_news(project, record):
        return project
    with store.writing(project.id) as (session, project):
        if _is_news(project, record):
            _update(session, project, record)
    return project


def _is_news(project: Project, record: ProjectRecord) -> bool:
    # A slow `/setup`, which carries no time, may have brought back an earlier config.
    if record.updated_at in (None, project.updated_at) and record.config != project.config:
        return True
    if record.updated_at is None:
        return False
    return record.updated_at > project.updated_at or not project.updated_at


def _update(session: Session, project: Project, record: ProjectRecord) -> None:
    changed = record.config != project.config or (record.by_uncertainty and not project.by_uncertainty)
    before = project.layout
    project.config = record.config
    if record.updated_at is not None:
        project.updated_at, project.title = record.updated_at, record.title
        project.by_uncertainty = record.by_uncertainty
    readings = [main and (main.field, main.by_url, main.spans) for main in (before.main, project.layout.main)]
    if readings[0] != readings[1]:
        tasks = session.scalars(select(Task).filter_by(project_id=project.id, deleted_at=None)).all()
        for task in tasks:
            task.fetched = None
            describe_text(project, task)
        texts_changed(session, project, [task.id for task in tasks])
        owe(session, project.id, "sync", delay=1)
    elif changed:
        labels_changed(session, project)


def set_options(store: Store, project_id: int, changes: Mapping[str, Any]) -> Project:
    with store.writing(project_id) as (session, project):
        before = project.options
        project.chosen = before.changed(changes).model_dump(exclude_defaults=True)
        if project.options.double_share or before.double_share:
            owe(session, project.id, "double")
        if project.options.encoder != before.encoder:
            texts_changed(session, project, session.scalars(select(Task.id).filter_by(project_id=project.id)).all())
        elif project.options != before:
            labels_changed(session, project)
    return project
