"""The review project that accompanies a sentence project."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from glossator.store.tables import Project


def companion_of(session: Session, project: Project) -> Project | None:
    return session.scalar(select(Project).filter_by(parent_id=project.id, gone=False).order_by(Project.id.desc()))
