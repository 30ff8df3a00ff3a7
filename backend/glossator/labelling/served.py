"""The labeller that serves a project, loaded once per process."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.orm import Session

from glossator.service import Service
from glossator.store.tables import Project, Version
from glossator.store.versions import serving_version
from glossator.versions import load_version
from glossator_models.labeller import Beliefs, Labeller


@dataclass(frozen=True)
class Served:
    version: Version
    labeller: Labeller
    beliefs: Beliefs


def served_labeller(service: Service, session: Session, project: Project) -> Served | None:
    """None before the first training with the project's encoder; the neighbours then suggest alone."""
    version = serving_version(session, project.id)
    if version is None or version.encoder != project.options.encoder:
        return None

    def load(folder: Path) -> Served:
        return Served(version, Labeller.load(folder / "labeller"), Beliefs.load(folder / "beliefs"))

    return load_version(service, project, version, load, retrain="learn")
