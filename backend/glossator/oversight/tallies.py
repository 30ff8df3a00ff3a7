"""Who labelled what and how, counted task by task, so that only a task that changed is read again."""

import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from glossator.labelling.corpus import Corpus
from glossator.labelling.marks import Mark, MarkedTask, delivered_batch, marked_tasks
from glossator.labelling.verdicts import Verdict, verdicts
from glossator.records import Origin
from glossator.service import Service
from glossator.store.database import chunks
from glossator.store.tables import Annotation
from glossator_models.agreement import Unit
from glossator_models.documents import Span
from glossator_models.wording import has_words

_PATIENCE_SECONDS = 1.0
"""A page counts for this long, and says how far it got. Only the first look after a start needs more."""


@dataclass(frozen=True, slots=True)
class Sitting:
    """One person's work on a task in the editor. Of the `offered` suggestions, they kept `accepted`."""

    author: int | None
    at: float
    seconds: float | None
    offered: int
    accepted: int
    assisted: bool


@dataclass(frozen=True, slots=True)
class TaskTally:
    """`counting` holds the labels that count, by label and origin; `given` everyone's, by author and origin.

    `units` are the sentences that several people labelled unaided. `disputes` and `ruled` go by positions.
    """

    sittings: Sequence[Sitting]
    counting: Counter[tuple[str, Origin]]
    given: Counter[tuple[int | None, Origin]]
    units: Counter[Unit]
    disputes: Mapping[range, Verdict]
    ruled: frozenset[int]


@dataclass(frozen=True)
class Tallies:
    """By the store's task id. `waiting` tasks have labels that are not counted yet."""

    tasks: Mapping[int, TaskTally]
    waiting: int


@dataclass
class _Kept:
    lock: threading.Lock = field(default_factory=threading.Lock)
    tasks: dict[int, tuple[tuple[str, int], TaskTally]] = field(default_factory=dict)


def tally_tasks(service: Service, corpus: Corpus) -> Tallies:
    """Of the tasks that have labels and are indexed."""
    kept = service.keep(("tallies", corpus.project.id), corpus.project.layout.main, _Kept)
    stamps = {entry.id: (entry.key, entry.revision) for entry in corpus.entries.values() if entry.codes is not None}
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with kept.lock, service.store.session() as session:
        kept.tasks = {task_id: held for task_id, held in kept.tasks.items() if stamps.get(task_id) == held[0]}
        waiting = [task_id for task_id in stamps if task_id not in kept.tasks]
        done = 0
        for ids in chunks(waiting, 50):
            for marked in marked_tasks(session, corpus.project, ids):
                kept.tasks[marked.task.id] = (stamps[marked.task.id], _tally(corpus, marked))
            done += len(ids)
            if time.monotonic() > deadline:
                break
        return Tallies({task_id: tally for task_id, (_, tally) in kept.tasks.items()}, len(waiting) - done)


def _tally(corpus: Corpus, marked: MarkedTask) -> TaskTally:
    spans = corpus.spans(corpus.entries[marked.task.id])
    found = verdicts(marked, spans, set(corpus.labels.names))
    worked = _worked_on(marked)
    ruled = frozenset(at for at, one in found.items() if one.mark and one.mark.origin is Origin.ADJUDICATED)
    return TaskTally(
        sittings=list(_sittings(marked, worked)),
        counting=Counter((one.mark.label, one.mark.origin) for one in found.values() if one.mark),
        # A batch's label that someone submitted with the document stays the work of the batch's author.
        given=Counter((mark.author, mark.origin) for mark in marked.marks if mark.span and not _is_copy(mark)),
        units=Counter(_units([one.number for one in worked if not one.assisted], found, marked.text, spans)),
        disputes=dict(_passages({at: one for at, one in found.items() if at not in ruled and _is_disputed(one)})),
        ruled=ruled,
    )


def _is_copy(mark: Mark) -> bool:
    return mark.annotation is not None and mark.batch is not None


def _worked_on(marked: MarkedTask) -> list[Annotation]:
    """Each person's latest annotation, less those that Glossator made out of batches."""
    own = [one for one in marked.annotations if not (delivered_batch(one) or _is_assembled(one))]
    return list({one.author: one for one in sorted(own, key=lambda one: one.updated_at)}.values())


def _is_assembled(annotation: Annotation) -> bool:
    batched = bool(annotation.regions) and all(region.batch for region in annotation.regions)
    return batched and annotation.seconds is None


def _sittings(marked: MarkedTask, worked: Sequence[Annotation]) -> Iterator[Sitting]:
    accepted = Counter(mark.annotation for mark in marked.marks if mark.origin is Origin.SUGGESTION)
    for one in worked:
        kept = min(accepted[one.number], one.offered)
        yield Sitting(one.author, one.updated_at, one.seconds, one.offered, kept, one.assisted)


def _units(unaided: Sequence[int], found: Mapping[int, Verdict], text: str, spans: Sequence[Span]) -> Iterator[Unit]:
    """A sentence that opened with a lateral label is left out: agreeing with that is not agreeing with each other."""
    for position, (start, end) in enumerate(spans if len(unaided) > 1 else ()):
        votes = [vote for vote in found[position].votes if vote.annotation in unaided] if position in found else []
        if has_words(text[start:end]) and not any(vote.batch or vote.origin is Origin.LATERAL for vote in votes):
            labels = {vote.annotation: vote.label for vote in votes}
            yield tuple(map(labels.get, unaided))


def latest_votes(verdict: Verdict) -> list[Mark]:
    """One for each person, since changing one's mind is no disagreement."""
    ranked = sorted(verdict.votes, key=lambda vote: (vote.annotation is not None, vote.at))
    return list({vote.author: vote for vote in ranked}.values())


def _passages(disputes: Mapping[int, Verdict]) -> Iterator[tuple[range, Verdict]]:
    """Sentences under the very same marks, such as a paragraph's number and its text, are one dispute."""
    for verdict, run in groupby(disputes, disputes.__getitem__):
        positions = list(run)
        yield range(positions[0], positions[-1] + 1), verdict


def _is_disputed(verdict: Verdict) -> bool:
    return len(verdict.votes) > 1 and len({vote.label for vote in latest_votes(verdict)}) > 1
