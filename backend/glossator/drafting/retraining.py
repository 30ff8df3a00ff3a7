"""Training a project's reviser again. The new one serves only if it is no worse on cases that neither saw."""

import shutil
import time
from collections.abc import Collection, Set
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from glossator.drafting.served import REVISER, served_reviser
from glossator.drafting.submissions import IS_SUBMITTED, facts_of, submitted_cases
from glossator.jobs.run import Run
from glossator.store.tables import Annotation, Task, Version
from glossator.store.versions import add_version, newest_version
from glossator.versions import remove_unused_files
from glossator_models.artefacts import has_artefact, load_artefact, save_artefact
from glossator_models.errors import DamagedArtefactError
from glossator_models.revision.reviser import score_reviser, train_reviser

ENOUGH = 20
ENOUGH_SHARE = 0.1
"""Training reads every case, so it also waits for this share to be new: its cost per case stays level."""
QUIET_SECONDS = 10
"""An import arrives in parts, and should make one run."""
HELD_OUT_SHARE = 0.2
MOST_HELD_OUT = 150
_PLAN_FORMAT = 1


@dataclass(frozen=True)
class Plan:
    """The cases of one run, by key, as they were at the project's `revision`."""

    revision: int
    training: list[str]
    held_out: list[str]


def run_retrain(run: Run) -> None:
    service, project = run.service, run.project
    with service.store.session() as session:
        last = newest_version(session, project.id)
        number = last.number + 1 if last else 1
        folder = service.version_folder(project, number)
        wait = 0 if run.asked or has_artefact(folder / "plan") else _wait(session, project.id, last)
    if wait != 0:
        if wait:
            run.again(delay=wait)
        return
    with service.store.session() as session:
        submitted = submitted_cases(session, project)
    cases = {case.key: pairs for case in submitted if (pairs := case.pairs())}
    incumbent, serving = served_reviser(service, project)
    seen = set(map(facts_of, serving.details["cases"] if serving else ()))
    plan = _interrupted_plan(folder, cases, seen) or _new_plan(folder, project.revision, cases, seen)
    training, held_out = ([pair for key in keys for pair in cases[key]] for keys in (plan.training, plan.held_out))
    score = before = None
    if training and held_out:
        reviser = train_reviser(training, folder / REVISER, run.progress)
        stage = "Comparing with the serving version"
        run.progress(stage, 0, 2)
        score = score_reviser(reviser, held_out)
        run.progress(stage, 1, 2)
        before = score_reviser(incumbent, held_out)
        run.progress(stage, 2, 2)
    with service.store.writing(project.id) as (session, project):
        add_version(
            session,
            project,
            refusal=_refusal(score, before, len(plan.held_out), serving),
            asked=run.asked,
            number=number,
            revision=plan.revision,
            examples=len(training),
            score=score,
            details={"cases": plan.training, "forgotten": [], "held_out": len(plan.held_out), "before": before},
        )
    remove_unused_files(service, project)


def _wait(session: Session, project_id: int, last: Version | None) -> float | None:
    """Seconds until training is due, or None if too little is new."""
    submitted = select(func.count()).where(Task.project_id == project_id, IS_SUBMITTED)
    new = session.scalar(submitted.where(Task.revision > (last.revision if last else 0))) or 0
    if new < max(ENOUGH, ENOUGH_SHARE * (len(last.details["cases"]) if last else 0)):
        return None
    latest = session.scalar(select(func.max(Annotation.recorded_at)).filter_by(project_id=project_id)) or 0
    return max(0, latest + QUIET_SECONDS - time.time())


def _interrupted_plan(folder: Path, cases: Collection[str], seen: Set[str]) -> Plan | None:
    """A killed run goes on with its own cases, whatever came since, for its checkpoints fit no others."""
    with suppress(DamagedArtefactError):
        plan = load_artefact(folder / "plan", _PLAN_FORMAT, lambda _, fields: Plan(**fields))
        unchanged = all(key in cases for key in plan.training + plan.held_out)
        if unchanged and seen.isdisjoint(map(facts_of, plan.held_out)):
            return plan
    return None


def _new_plan(folder: Path, revision: int, cases: Collection[str], seen: Set[str]) -> Plan:
    """Holds out cases whose facts the serving version has not `seen`. The next run may train on them."""
    facts = set(map(facts_of, cases))
    # Facts go by their digest, so their order has nothing to do with age, author or subject.
    held = set(sorted(facts - seen)[: min(MOST_HELD_OUT, max(1, round(HELD_OUT_SHARE * len(facts))))])
    plan = Plan(
        revision, [key for key in cases if facts_of(key) not in held], [key for key in cases if facts_of(key) in held]
    )
    shutil.rmtree(folder, ignore_errors=True)
    with save_artefact(folder / "plan", _PLAN_FORMAT, asdict(plan)):
        return plan


def _refusal(score: float | None, before: float | None, cases: int, serving: Version | None) -> str | None:
    if score is None or before is None:
        return "Not trained: that takes one submitted case to learn from, and a new one to check the result on."
    if score >= before:
        return None
    rival = f"version {serving.number}" if serving else "the untrained reviser"
    return f"It scored {score:.3f} against {before:.3f} for {rival}, on cases that neither saw ({cases})."
