"""The files of trained versions, of labellers and revisers alike."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from glossator.service import Service
from glossator.store.jobs import owe
from glossator.store.tables import Project, Version
from glossator.store.versions import State, versions_of
from glossator_models.errors import DamagedArtefactError

log = logging.getLogger(__name__)
Model = TypeVar("Model")


def load_version(
    service: Service, project: Project, version: Version, load: Callable[[Path], Model], retrain: str
) -> Model | None:
    """The serving model, loaded once per process. A damaged one stops serving, and the job `retrain` is owed."""
    folder = service.version_folder(project, version.number)
    try:
        return service.keep(("model", project.id), (version.number, version.changed_at), lambda: load(folder))
    except DamagedArtefactError as error:
        log.warning("training again: %s", error)
    with service.store.writing(project.id) as (session, _):
        damaged = session.get_one(Version, (project.id, version.number))
        damaged.state, damaged.reason = State.DAMAGED, "Its files were damaged, so another is being trained."
        owe(session, project.id, retrain, asked=True)
    return None


def remove_unused_files(service: Service, project: Project) -> None:
    """Keep only the versions that serve or can be rolled back to."""
    with service.store.session() as session:
        versions = versions_of(session, project.id)
    for version in versions:
        if version.state not in (State.SERVING, State.EARLIER):
            shutil.rmtree(service.version_folder(project, version.number), ignore_errors=True)
