"""The state of projects, versions and jobs, for `glossator status`, `doctor` and the project page."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from glossator.store.facts import QUEUE_PROBLEM, REFUSED_EVENT, get_fact
from glossator.store.tables import Annotation, Job, Project, Task, Version
from glossator.store.versions import versions_of

_OVERDUE_SECONDS = 30
_LISTED_TASKS = 10


@dataclass(frozen=True)
class JobStatus:
    """`state` is "running", "waiting" or "failing"."""

    kind: str
    state: str
    detail: str


@dataclass(frozen=True)
class ProjectStatus:
    project: Project
    tasks: int
    done: int
    annotations: int
    problems: Sequence[str]
    versions: Sequence[Version]
    jobs: Sequence[JobStatus]


def project_status(session: Session, project: Project) -> ProjectStatus:
    live = select(func.count()).select_from(Task).filter_by(project_id=project.id, deleted_at=None)
    submitted = select(func.count()).select_from(Annotation).filter_by(project_id=project.id, deleted_at=None)
    jobs = session.scalars(select(Job).filter_by(project_id=project.id).order_by(Job.kind, Job.started_at))
    # The parts of a job read as one, which shows a failure before a run, and a run before a wait.
    shown: dict[str, JobStatus] = {}
    for job in sorted(filter(None, map(_job_status, jobs)), key=lambda job: job.state, reverse=True):
        shown[job.kind] = job
    return ProjectStatus(
        project=project,
        tasks=session.scalar(live) or 0,
        done=session.scalar(live.where(Task.done)) or 0,
        annotations=session.scalar(submitted.where(~Annotation.skipped)) or 0,
        problems=_problems(session, project),
        versions=versions_of(session, project.id),
        jobs=list(shown.values()),
    )


def _problems(session: Session, project: Project) -> list[str]:
    problems = [project.layout.problem] if project.layout.problem else []
    if project.gone:
        problems.append("Label Studio no longer has this project. Its labels are kept, and can be exported.")
    grouped = select(Task.problem, func.count(), func.min(Task.number)).group_by(Task.problem).limit(_LISTED_TASKS)
    for problem, count, first in session.execute(grouped.where(Task.project_id == project.id, Task.problem != "")):
        problems.append(f"Task {first}{f' and {count - 1:,} more' if count > 1 else ''}: {problem}")
    return problems


def _job_status(job: Job) -> JobStatus | None:
    now = time.time()
    left = f", about {_duration(job.seconds_left)} left" if job.seconds_left else ""
    progress = f"{job.stage} {job.done:,} of {job.total:,}{left}" if job.done < job.total else ""
    if job.error:
        return JobStatus(job.kind, "failing", f"{job.error} (tried {job.failures} times; it will be tried again)")
    if job.lease_until and job.lease_until > now:
        return JobStatus(job.kind, "running", progress)
    if job.lease_until:
        return JobStatus(job.kind, "waiting", "its worker stopped; the next one resumes it")
    if job.due_at is not None and job.due_at <= now:
        return JobStatus(job.kind, "waiting", progress)
    return None


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def service_problems(session: Session) -> list[str]:
    """What is wrong with the installation as a whole."""
    now = time.time()
    problems = []
    if queue := get_fact(session, QUEUE_PROBLEM):
        problems.append(f"Jobs are waiting: {queue}")
    overdue = select(Job.kind).where(Job.due_at < now - _OVERDUE_SECONDS, Job.not_before < now - _OVERDUE_SECONDS)
    if session.scalar(overdue.limit(1)) and not session.scalar(select(Job.kind).where(Job.lease_until > now).limit(1)):
        problems.append(
            "Jobs are overdue and none is running. Start `glossator serve` and, with Redis, `glossator worker`."
        )
    refused = get_fact(session, REFUSED_EVENT) or 0
    if refused > (session.scalar(select(func.max(Project.event_at))) or 0):
        problems.append("The last event came without credentials and was refused. `glossator doctor` names the fix.")
    return problems
