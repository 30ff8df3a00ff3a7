"""Claiming a job, running it under a lease, and recording how it ended."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pkgutil import resolve_name

from glossator.jobs.kinds import KINDS, Lane
from glossator.jobs.run import Run
from glossator.service import Service
from glossator.store import jobs
from glossator.store.database import StoreError
from glossator.store.tables import Job
from glossator_models.errors import GlossatorError

log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 2


def run_next(service: Service, lane: Lane) -> bool:
    """Run the lane's most overdue job, and say whether there was one."""
    with service.store.session() as session:
        job = jobs.claim(session, [name for name, kind in KINDS.items() if kind.lane is lane])
    if job is None:
        return False
    kind, began = KINDS[job.kind], time.monotonic()
    error = None
    run = Run(service, service.project(job.project_id), job)
    fields = {"job": job.kind, "project": run.project.number}
    try:
        if kind.only in (None, run.project.layout.kind):
            with _heartbeat(run, job):
                resolve_name(kind.function)(run)
    except (GlossatorError, OSError) as failure:
        error = str(failure)
        log.warning("job failed: %s", error, extra={"fields": fields})
    except Exception as failure:
        error = f"An unexpected {type(failure).__name__}; the worker's log says where."
        log.exception("job failed", extra={"fields": fields})
    seconds = time.monotonic() - began
    with service.store.session() as session:
        if error:
            jobs.fail(session, job, error, rest=kind.rest * seconds)
        else:
            jobs.finish(session, job, kind.rest * seconds, **run.reported)
    if not error and seconds > 1:
        log.info("job done", extra={"fields": {**fields, "seconds": round(seconds, 1)}})
    return True


@contextmanager
def _heartbeat(run: Run, job: Job) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(_HEARTBEAT_SECONDS):
            with suppress(StoreError), run.service.store.session() as session:
                jobs.renew(session, job, **run.reported)

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
