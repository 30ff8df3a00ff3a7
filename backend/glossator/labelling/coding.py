"""Each sentence's label as a code, worked out again only as far as a change can reach."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sqlalchemy.orm import Session

from glossator.labelling.marks import MarkedTask, marked_tasks
from glossator.labelling.verdicts import Verdict, verdicts
from glossator.records import Origin
from glossator.store.tables import Project
from glossator_models.documents import Span
from glossator_models.labels import UNLABELLED


@dataclass(frozen=True, slots=True)
class Submitted:
    """What a document's annotations settle, whatever lateral labels come and go: the sentences that they vote on."""

    stamp: tuple[tuple[int, float], ...]
    settled: NDArray[np.bool_]
    adrift: bool


@dataclass(frozen=True, slots=True)
class Coding:
    """`adrift` says that some mark's words are no longer in the text."""

    codes: NDArray[np.int16]
    finished: bool
    assisted: bool
    adrift: bool
    submitted: Submitted | None = None


def code_tasks(
    session: Session,
    project: Project,
    task_ids: Sequence[int],
    sentences: Callable[[int], Sequence[Span]],
    earlier: Mapping[int, Coding],
) -> dict[int, Coding]:
    """By task id. `earlier` holds codings of the same texts.

    A batch may touch hundreds of documents with hundreds of submitted labels each. Those are not read again.
    """
    code = {name: position for position, name in enumerate(project.layout.names)}
    amendable = [task_id for task_id in task_ids if task_id in earlier and earlier[task_id].submitted]
    coded = {}
    for marked in marked_tasks(session, project, amendable, batches_only=True):
        if amended := _amended(earlier[marked.task.id], marked, sentences(marked.task.id), code):
            coded[marked.task.id] = amended
    for marked in marked_tasks(session, project, [task_id for task_id in task_ids if task_id not in coded]):
        coded[marked.task.id] = _coded(marked, sentences(marked.task.id), code)
    return coded


def _coded(marked: MarkedTask, spans: Sequence[Span], code: Mapping[str, int]) -> Coding:
    found = verdicts(marked, spans, code)
    codes = _codes(found, len(spans), code)
    assisted = any(annotation.assisted for annotation in marked.annotations)
    coding = Coding(codes, bool(marked.annotations), assisted, any(mark.span is None for mark in marked.marks))
    own = [mark for mark in marked.marks if mark.annotation is not None]
    if len(spans) < 2 or not own or _is_ruled(marked):
        return coding
    settled = np.zeros(len(spans), np.bool_)
    settled[list(found)] = [any(vote.annotation is not None for vote in verdict.votes) for verdict in found.values()]
    return replace(coding, submitted=Submitted(_stamp(marked), settled, any(mark.span is None for mark in own)))


def _amended(before: Coding, marked: MarkedTask, spans: Sequence[Span], code: Mapping[str, int]) -> Coding | None:
    """`marked` has its batch labels only. None if more than lateral labels may have changed."""
    if before.submitted is None or before.submitted.stamp != _stamp(marked) or _is_ruled(marked):
        return None
    codes = np.where(before.submitted.settled, before.codes, _codes(verdicts(marked, spans, code), len(spans), code))
    adrift = before.submitted.adrift or any(mark.span is None for mark in marked.marks)
    return replace(before, codes=codes, adrift=adrift)


def _codes(found: Mapping[int, Verdict], sentences: int, code: Mapping[str, int]) -> NDArray[np.int16]:
    codes = np.full(sentences, UNLABELLED, np.int16)
    codes[list(found)] = [code[verdict.mark.label] if verdict.mark else UNLABELLED for verdict in found.values()]
    return codes


def _stamp(marked: MarkedTask) -> tuple[tuple[int, float], ...]:
    return tuple((annotation.number, annotation.recorded_at) for annotation in marked.annotations)


def _is_ruled(marked: MarkedTask) -> bool:
    """An adjudicator's batch is the one kind that overrules a submission."""
    return any(mark.annotation is None and mark.origin is Origin.ADJUDICATED for mark in marked.marks)
