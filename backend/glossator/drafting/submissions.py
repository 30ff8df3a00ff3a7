"""What people have submitted in a revision project. A published judgment is a submission too."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import Session

from glossator.drafting.screen import Decision
from glossator.store.tables import Annotation, Project, Task
from glossator.store.tasks import annotations_of
from glossator_models.errors import InputError
from glossator_models.revision.cases import Pair, check_draft, pairs_from_edit
from glossator_models.revision.reviser import MAX_DRAFT_SENTENCES
from glossator_models.revision.words import is_word
from glossator_models.sentences import split_sentences

FACTS = "facts"
IS_SUBMITTED = exists().where(Annotation.task_id == Task.id, Annotation.deleted_at.is_(None), ~Annotation.skipped)


@dataclass(frozen=True)
class Submission:
    author: int | None
    at: float
    revised: str


@dataclass(frozen=True)
class SubmittedCase:
    """A task with each author's latest submission, oldest first."""

    task: int
    facts: str
    draft: str
    submissions: Sequence[Submission]

    @property
    def key(self) -> str:
        """Its id among a reviser's precedents. A change to its text or submissions makes it another case."""
        return f"{self.task}:{_digest(self.facts)}:{_digest(self.draft, *(s.revised for s in self.submissions))}"

    def pairs(self) -> list[Pair]:
        """No pair comes of a text that the reviser would refuse, so that one bad task cannot stop training."""
        key = self.key
        usable = [one.revised for one in self.submissions if _is_usable(self.facts, one.revised)]
        if not _is_usable(self.facts, self.draft):
            return []
        found = (pair for revised in usable for pair in pairs_from_edit(key, self.facts, self.draft, revised))
        return list(dict.fromkeys(pair for pair in found if pair.sentence is None or is_word(pair.sentence)))


def task_of(key: str) -> int:
    return int(key.split(":")[0])


def facts_of(key: str) -> str:
    """Equal for cases with the same facts, which must never be on both sides of a test."""
    return key.split(":")[1]


def case_facts(task: Task) -> str:
    facts = task.data.get(FACTS)
    return _whole_characters(facts) if isinstance(facts, str) else ""


def submitted_cases(session: Session, project: Project, *conditions: ColumnElement[bool]) -> list[SubmittedCase]:
    """The submitted tasks that meet `conditions`, oldest first."""
    found = select(Task).where(Task.project_id == project.id, Task.digest != "", IS_SUBMITTED, *conditions)
    tasks = session.scalars(found.order_by(Task.id)).all()
    annotations = annotations_of(session, [task.id for task in tasks])
    cases = []
    for task in tasks:
        draft = task.text(project.layout)
        latest = {one.author: one for one in sorted(annotations[task.id], key=lambda one: one.updated_at)}
        submissions = [
            Submission(one.author, one.updated_at, revised)
            for one in sorted(latest.values(), key=lambda one: one.updated_at)
            if (revised := _revised(draft, one)).strip()
        ]
        if submissions:
            cases.append(SubmittedCase(task.id, case_facts(task), draft, submissions))
    return cases


def _is_usable(facts: str, text: str) -> bool:
    try:
        check_draft(facts, text)
    except InputError:
        return False
    return len(split_sentences(text)) <= MAX_DRAFT_SENTENCES


def _revised(draft: str, annotation: Annotation) -> str:
    values = {region.control: region.values for region in annotation.regions}
    if Decision.NOTHING in values.get("decision", ()):
        return draft
    revised = _whole_characters("\n".join(values.get("revised", ())))
    # A browser's text box turns every line ending into LF.
    if "\r" not in revised and draft.count("\r\n") == draft.count("\n") > 0:
        return revised.replace("\n", "\r\n")
    return revised


def _whole_characters(text: str) -> str:
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
