"""The reviser that serves a project, and keeping withdrawn cases out of its precedents."""

import shutil
import time
from pathlib import Path

from sqlalchemy import select

from glossator.drafting.submissions import submitted_cases, task_of
from glossator.jobs.run import Run
from glossator.service import Service
from glossator.store.database import chunks
from glossator.store.tables import Project, Task, Version
from glossator.store.versions import State, serving_version, versions_of
from glossator.versions import load_version
from glossator_models.errors import DamagedArtefactError
from glossator_models.revision.reviser import Reviser, forget

REVISER = "reviser"
"""The subfolder of a version that holds its model."""


def served_reviser(service: Service, project: Project) -> tuple[Reviser, Version | None]:
    """The serving version's reviser or, while there is none, the untrained one."""

    def load(folder: Path) -> Reviser:
        return Reviser.load(folder / REVISER)

    with service.store.session() as session:
        version = serving_version(session, project.id)
    if version and (reviser := load_version(service, project, version, load, retrain="retrain")):
        return reviser, version
    return service.keep("untrained reviser", None, Reviser.untrained), None


def withdrawn_cases(service: Service, project: Project, version: Version) -> set[str]:
    """The version's precedents whose task or submission has since been deleted or changed."""
    held = set(version.details["cases"]) - set(version.details["forgotten"])
    with service.store.session() as session:
        since = select(Task.id).where(Task.project_id == project.id, Task.revision > version.revision)
        touched = set(session.scalars(since)) & set(map(task_of, held))
        parts = chunks(sorted(touched))
        current = {case.key for ids in parts for case in submitted_cases(session, project, Task.id.in_(ids))}
    return {key for key in held if task_of(key) in touched} - current


def run_forget(run: Run) -> None:
    """Remove withdrawn cases' text from every version that serves or can be rolled back to."""
    service = run.service
    with service.store.session() as session:
        versions = [v for v in versions_of(session, run.project.id) if v.state in (State.SERVING, State.EARLIER)]
    for version in versions:
        if not (withdrawn := withdrawn_cases(service, run.project, version)):
            continue
        folder = service.version_folder(run.project, version.number)
        try:
            forget(folder / REVISER, withdrawn)
        except DamagedArtefactError:
            # What cannot be read cannot be cleaned. It is marked as damaged when it is next loaded.
            shutil.rmtree(folder, ignore_errors=True)
        with service.store.writing(run.project.id) as (session, project):
            stored = session.get_one(Version, (project.id, version.number))
            stored.details = {**stored.details, "forgotten": sorted({*stored.details["forgotten"], *withdrawn})}
            stored.changed_at = time.time()
