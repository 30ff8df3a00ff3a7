"""Trained versions: which one serves, and going back to an earlier one."""

import time
from enum import StrEnum
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from glossator.store.changes import labels_changed
from glossator.store.tables import Project, Version
from glossator_models.errors import InputError

KEPT = 5
"""How many earlier versions keep their files, to be rolled back to."""


class State(StrEnum):
    SERVING = "serving"
    EARLIER = "earlier"
    NOT_PROMOTED = "not promoted"
    REMOVED = "removed"
    DAMAGED = "damaged"


def versions_of(session: Session, project_id: int) -> list[Version]:
    """Newest first."""
    return list(session.scalars(select(Version).filter_by(project_id=project_id).order_by(Version.number.desc())))


def newest_version(session: Session, project_id: int) -> Version | None:
    return session.scalar(select(Version).filter_by(project_id=project_id).order_by(Version.number.desc()).limit(1))


def serving_version(session: Session, project_id: int) -> Version | None:
    return session.scalar(select(Version).filter_by(project_id=project_id, state=State.SERVING))


def add_version(session: Session, project: Project, *, refusal: str | None, asked: bool, **columns: Any) -> Version:
    """Record a training run whose files are written. It serves unless there is a `refusal`, or a rollback holds."""
    serving = serving_version(session, project.id)
    if refusal is None and serving and serving.pinned and not asked:
        refusal = f"Version {serving.number} was rolled back to, and serves until Start Training is pressed."
    now = time.time()
    version = Version(
        project_id=project.id,
        state=State.NOT_PROMOTED,
        reason=refusal or "",
        created_at=now,
        changed_at=now,
        **columns,
    )
    session.add(version)
    if refusal is None:
        _serve(session, project, version)
    earlier = select(Version).filter_by(project_id=project.id, state=State.EARLIER)
    for old in session.scalars(earlier.order_by(Version.number.desc()).offset(KEPT)):
        old.state = State.REMOVED
    return version


def roll_back(session: Session, project: Project, number: int) -> Version:
    available = {v.number: v for v in versions_of(session, project.id) if v.state in (State.EARLIER, State.SERVING)}
    if number not in available:
        choices = ", ".join(map(str, available)) or "none"
        raise InputError(f"{project.name} cannot go back to version {number}. Available: {choices}.")
    version = available[number]
    if project.options.encoder and version.encoder not in (None, project.options.encoder):
        raise InputError(f"Version {number} was trained with {version.encoder}, which the project no longer uses.")
    _serve(session, project, version)
    version.pinned = True
    return version


def _serve(session: Session, project: Project, version: Version) -> None:
    if serving := serving_version(session, project.id):
        serving.state, serving.pinned = State.EARLIER, False
    version.state = State.SERVING
    labels_changed(session, project)
