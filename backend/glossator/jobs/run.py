"""What a job function is given."""

import time
from typing import Any

from glossator.service import Service
from glossator.store.jobs import owe
from glossator.store.tables import Job, Project


class Run:
    """One run of a job. It may be killed at any point and run again, so it must be safe to repeat."""

    def __init__(self, service: Service, project: Project, job: Job) -> None:
        self.service = service
        self.project = project
        self.part = job.part
        self.asked = job.asked_at is not None
        self.reported: dict[str, Any] = {}
        self._kind = job.kind
        # A job that goes on in slices keeps its pace from one to the next.
        resumed = job.finished_at and 0 < job.done < job.total
        self._began = (job.stage, job.done, job.finished_at or 0) if resumed else ("", 0, 0.0)

    def progress(self, stage: str, done: int, total: int) -> None:
        """A `Progress`; `glossator status` shows it, with an estimate from the pace so far."""
        now = time.time()
        if stage != self._began[0] or done < self._began[1]:
            self._began = (stage, done, now)
        steps, seconds = done - self._began[1], now - self._began[2]
        estimate = {"seconds_left": (total - done) * seconds / steps} if steps else {}
        self.reported = {"stage": stage, "done": int(done), "total": int(total), **estimate}

    def again(self, delay: float = 0, *, asked: bool = False) -> None:
        """Owe another run. Long work goes in slices, so that other jobs of its lane get their turn."""
        with self.service.store.writing(self.project.id) as (session, _):
            owe(session, self.project.id, self._kind, part=self.part, delay=delay, asked=asked)
