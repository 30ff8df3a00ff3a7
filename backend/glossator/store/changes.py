"""What follows from a change to a project: its revision moves, and work is owed."""

from collections.abc import Collection

from sqlalchemy import Update, update
from sqlalchemy.orm import Session

from glossator.store.database import chunks
from glossator.store.jobs import owe
from glossator.store.tables import Project, Task
from glossator.studio.layout import Kind

INDEX_PARTS = 4
"""Indexing is owed in parts, by task id, so that several workers can share an import."""


def update_tasks(task_ids: Collection[int]) -> Update:
    """By default every task in the session is tested against each chunk, which takes minutes for a large import."""
    return update(Task).where(Task.id.in_(task_ids)).execution_options(synchronize_session="fetch")


def labels_changed(session: Session, project: Project, task_ids: Collection[int] = ()) -> None:
    """Call, under the project's lock, after anything that can alter a prediction."""
    project.revision += 1
    for ids in chunks(list(task_ids)):
        session.execute(update_tasks(ids).values(revision=project.revision))
    match project.layout.kind:
        case Kind.SENTENCES:
            owe(session, project.id, "publish")
            owe(session, project.id, "learn", delay=2)
            owe(session, project.id, "review", delay=2)
        case Kind.REVISION:
            owe(session, project.id, "publish")
            owe(session, project.id, "forget")
            owe(session, project.id, "retrain", delay=2)
        case Kind.REVIEW if project.parent_id:
            owe(session, project.id, "collect")


def ask_for_training(session: Session, project: Project) -> None:
    """Train soon, however little has changed."""
    owe(session, project.id, "retrain" if project.layout.kind is Kind.REVISION else "learn", delay=1, asked=True)


def texts_changed(session: Session, project: Project, task_ids: Collection[int]) -> None:
    """Call, under the project's lock, after tasks were added, edited or deleted."""
    labels_changed(session, project, task_ids)
    owe_indexing(session, project, {task_id % INDEX_PARTS for task_id in task_ids})
    if project.options.double_share:
        owe(session, project.id, "double")


def owe_indexing(session: Session, project: Project, parts: Collection[int] = range(INDEX_PARTS)) -> None:
    if project.layout.kind is Kind.SENTENCES:
        for part in sorted(parts):
            owe(session, project.id, "index", part=part)
