"""The work owed, as facts in the store. A queue only wakes a worker, so losing the queue loses nothing."""

import time
from collections import Counter
from collections.abc import Collection
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, and_, case, literal, or_, select, update
from sqlalchemy.orm import Session

from glossator.store.tables import Job

LEASE_SECONDS = 20
"""A job whose worker gives no sign of life for this long is taken over."""


def owe(session: Session, project_id: int, kind: str, *, part: int = 0, delay: float = 0, asked: bool = False) -> None:
    """Owe one more run, under the project's lock. A burst makes one run, and a call during a run one more.

    `asked` is for a person's request, which neither waits for a rest nor for enough to have changed.
    """
    now = time.time()
    due_at = now + delay
    request = {"asked_at": now, "not_before": 0.0} if asked else {}
    earliest = case((Job.due_at < due_at, Job.due_at), else_=due_at)
    statement = update(Job).filter_by(project_id=project_id, kind=kind, part=part).values(due_at=earliest, **request)
    if session.scalar(statement.returning(Job.kind)) is None:
        session.add(Job(project_id=project_id, kind=kind, part=part, due_at=due_at, **request))


def hold_back(session: Session, project_id: int, kind: str, seconds: float) -> None:
    """Keep runs of this kind from starting for a moment."""
    session.execute(update(Job).filter_by(project_id=project_id, kind=kind).values(not_before=time.time() + seconds))


def _runnable(now: float) -> ColumnElement[bool]:
    waiting = and_(Job.lease_until.is_(None), Job.due_at <= now, Job.not_before <= now)
    return or_(waiting, Job.lease_until < now)


def runnable_kinds(session: Session) -> Counter[str]:
    return Counter(session.scalars(select(Job.kind).where(_runnable(time.time()))))


def claim(session: Session, kinds: Collection[str]) -> Job | None:
    """Take the job that has waited longest. Of several workers, exactly one gets it."""
    now = time.time()
    keys = select(Job.project_id, Job.kind, Job.part).where(_runnable(now), Job.kind.in_(kinds))
    # One dead worker may be a restart. A job that outlives several is probably what kills them.
    died = Job.lease_until.is_not(None)
    reason = literal("Its worker keeps being killed, perhaps for want of memory.", Job.error.type)
    deaths = {
        "failures": Job.failures + case((died, 1), else_=0),
        "error": case((died & (Job.failures >= 2), reason), else_=Job.error),
    }
    for key in session.execute(keys.order_by(Job.due_at.nulls_first())).mappings().all():
        lease = {"runner": uuid4().hex, "lease_until": now + LEASE_SECONDS, "started_at": now, "due_at": None}
        statement = update(Job).filter_by(**key).where(_runnable(now)).values(**lease, **deaths)
        job: Job | None = session.scalar(statement.returning(Job))
        if job:
            return job
    return None


def _update_own(session: Session, job: Job, **values: Any) -> None:
    own = {"project_id": job.project_id, "kind": job.kind, "part": job.part, "runner": job.runner}
    session.execute(update(Job).filter_by(**own).values(**values))


def renew(session: Session, job: Job, **progress: Any) -> None:
    _update_own(session, job, lease_until=time.time() + LEASE_SECONDS, **progress)


def finish(session: Session, job: Job, rest: float, **progress: Any) -> None:
    """The next run waits `rest` seconds, unless a person has asked for one meanwhile."""
    now = time.time()
    asked_again = Job.asked_at > job.started_at
    _update_own(
        session,
        job,
        runner=None,
        lease_until=None,
        finished_at=now,
        failures=0,
        error=None,
        asked_at=case((asked_again, Job.asked_at), else_=None),
        not_before=case((asked_again, 0.0), else_=now + rest),
        **progress,
    )


def fail(session: Session, job: Job, error: str, rest: float) -> None:
    """The job stays owed, and is tried again after a pause that doubles up to a minute."""
    now = time.time()
    pause = max(rest, 2 ** min(job.failures, 6))
    failure = {"failures": job.failures + 1, "error": error, "due_at": now, "not_before": now + pause}
    _update_own(session, job, runner=None, lease_until=None, **failure)
