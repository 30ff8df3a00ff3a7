"""Waking RQ workers. An RQ job carries no data: it only says that its lane has work in the store."""

from typing import Any

from redis import Redis, RedisError
from rq import Queue, SimpleWorker
from rq.job import Job
from rq.serializers import JSONSerializer

from glossator.jobs.kinds import Lane
from glossator.jobs.runner import run_next
from glossator.service import Service
from glossator_models.errors import GlossatorError, InputError


class QueueError(GlossatorError):
    """Redis cannot be reached."""


def _connect(url: str | None, **options: Any) -> Redis:
    try:
        return Redis.from_url(url or "", socket_connect_timeout=2, **options)
    except ValueError:
        raise InputError("REDIS_URL must look like redis://localhost:6379/0.") from None


def _queue(connection: Redis, lane: Lane) -> Queue:
    return Queue(f"glossator-{lane}", connection=connection, serializer=JSONSerializer)


class RedisQueues:
    def __init__(self, url: str) -> None:
        self._connection = _connect(url, socket_timeout=5)

    def wake(self, lane: Lane, jobs: int) -> None:
        queue = _queue(self._connection, lane)
        try:
            for _ in range(jobs - queue.count):
                # The store's lease bounds a job, so RQ's default timeout of 180 s is lifted.
                queue.enqueue("glossator.run_next", job_timeout=-1, result_ttl=60, failure_ttl=3600)
        except RedisError as error:
            raise QueueError(f"Redis cannot be reached ({type(error).__name__}). Check REDIS_URL.") from error

    def close(self) -> None:
        self._connection.close()


def work(service: Service, lane: Lane) -> None:
    """Serve the lane's queue in this process: a worker that forks per job would load the models per job."""

    class WakeUp(Job):
        """Runs the lane's next job whatever Redis says, so that no code is ever named from there."""

        def _execute(self) -> bool:
            return run_next(service, lane)

    connection = _connect(service.settings.redis_url)
    worker = SimpleWorker(
        [_queue(connection, lane)], connection=connection, serializer=JSONSerializer, job_class=WakeUp
    )
    worker.work(logging_level="WARNING")
