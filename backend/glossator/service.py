"""What routes, jobs and commands share in one process: settings, the store, Label Studio and loaded models."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

from glossator.settings import Settings
from glossator.store.database import Store, UnknownProjectError
from glossator.store.projects import all_projects, find_project
from glossator.store.tables import Project
from glossator.studio.client import Studio
from glossator_models.errors import GlossatorError

Value = TypeVar("Value")


class NoTokenError(GlossatorError):
    """The work needs Label Studio's API."""


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(settings.database_url, settings.data_dir)
        self._kept: dict[Hashable, tuple[Hashable, Any]] = {}
        self._locks: defaultdict[Hashable, threading.RLock] = defaultdict(threading.RLock)

    @classmethod
    def open(cls, data_dir: Path) -> "Service":
        return cls(Settings.load(data_dir))

    def keep(self, slot: Hashable, stamp: Hashable, make: Callable[[], Value]) -> Value:
        """The value kept in this process under `slot`, made anew (by one thread) when `stamp` differs."""
        with self._locks[slot]:
            if slot not in self._kept or self._kept[slot][0] != stamp:
                self._kept[slot] = (stamp, make())
            value: Value = self._kept[slot][1]
            return value

    def project(self, project_id: int) -> Project:
        """As it is now, by the store's own id."""
        with self.store.session() as session:
            project = session.get(Project, project_id)
        if project is None:
            raise UnknownProjectError("The project has been removed from Glossator.")
        return project

    def find_project(self, number: int | None) -> Project:
        """By the id that people know, which is Label Studio's."""
        with self.store.session() as session:
            return find_project(session, number)

    def projects(self) -> list[Project]:
        """All that Label Studio still has, review projects included."""
        with self.store.session() as session:
            return [project for project in all_projects(session) if not project.gone]

    def folder(self, project: Project) -> Path:
        """Holds everything derived from the project's text."""
        return self.settings.data_dir / "projects" / f"{project.number}.{project.created}"

    def version_folder(self, project: Project, number: int) -> Path:
        return self.folder(project) / "versions" / str(number)

    def studio(self) -> Studio | None:
        """None while there is no API token."""
        access = self.settings.studio_access()
        return self.keep("studio", access, lambda: Studio(access) if access else None)

    def require_studio(self) -> Studio:
        if studio := self.studio():
            return studio
        raise NoTokenError(
            "This needs Label Studio's API. Run `glossator connect`, or set LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY."
        )

    def studio_for(self, project: Project) -> Studio | None:
        """The API, if it has this very project: another database may have given its id to another project."""
        studio = self.studio()
        found = studio.project(project.number) if studio else None
        return studio if found and found.created == project.created else None

    def task_url(self, project: Project, task: int) -> str | None:
        """Where a browser opens the task with Label Studio's id `task`."""
        access = self.settings.studio_access()
        base = self.settings.studio_public_url or (access.url if access else self.settings.studio_url)
        return base and f"{base}/projects/{project.number}/data?task={task}"
