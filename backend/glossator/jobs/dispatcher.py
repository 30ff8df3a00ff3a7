"""The server's thread that watches the store for work that is due, and wakes workers."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from glossator.jobs.kinds import KINDS, Lane
from glossator.service import Service
from glossator.store.changes import owe_indexing
from glossator.store.facts import QUEUE_PROBLEM, set_fact
from glossator.store.jobs import owe, runnable_kinds
from glossator_models.errors import GlossatorError

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1


class Workers(Protocol):
    def wake(self, lane: Lane, jobs: int) -> None:
        """Called again and again for as long as `jobs` jobs are waiting in the lane."""

    def close(self) -> None: ...


@contextmanager
def dispatching(service: Service) -> Iterator[None]:
    workers = _workers(service)
    _owe_checks(service)
    stopped = threading.Event()
    thread = threading.Thread(target=_dispatch, args=(service, workers, stopped), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(5)
        workers.close()


def _workers(service: Service) -> Workers:
    if service.settings.redis_url:
        from glossator.jobs.queues import RedisQueues

        return RedisQueues(service.settings.redis_url)
    from glossator.jobs.children import ChildProcesses

    return ChildProcesses(service.settings.data_dir)


def _owe_checks(service: Service) -> None:
    """Events were missed while the server was down, and this release may split sentences differently."""
    for known in service.projects():
        with service.store.writing(known.id) as (session, project):
            owe(session, project.id, "sync")
            owe_indexing(session, project)


def _dispatch(service: Service, workers: Workers, stopped: threading.Event) -> None:
    reported: str | None = ""
    while not stopped.wait(1 if reported else _POLL_SECONDS):
        try:
            problem = _wake(service, workers)
            if problem != reported:
                with service.store.session() as session:
                    set_fact(session, QUEUE_PROBLEM, problem)
        except Exception as error:
            problem = str(error) if isinstance(error, GlossatorError) else type(error).__name__
        if problem and problem != reported:
            log.warning("jobs are waiting: %s", problem)
        reported = problem


def _wake(service: Service, workers: Workers) -> str | None:
    """Why workers could not be woken, if so."""
    with service.store.session() as session:
        lanes = Counter(KINDS[kind].lane for kind in runnable_kinds(session).elements())
    try:
        for lane, jobs in lanes.items():
            workers.wake(lane, jobs)
    except GlossatorError as error:
        return str(error)
    return None
