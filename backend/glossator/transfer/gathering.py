"""A project's tasks as dossiers: every person's label, and what became of it."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import select

from glossator.labelling.marks import Mark, MarkedTask, marked_tasks
from glossator.labelling.sentences import task_document
from glossator.labelling.verdicts import Verdict, verdicts
from glossator.records import Origin
from glossator.service import Service
from glossator.store.database import chunks
from glossator.store.facts import People
from glossator.store.tables import Annotation, Batch, Project, Task
from glossator.studio.layout import Kind, Layout
from glossator.transfer.dossier import Answer, Dossier, Labelled, Status, Submitted
from glossator_models.documents import Span
from glossator_models.progress import Progress


@dataclass(frozen=True)
class Judged:
    """A task with the verdict on each sentence that has one."""

    marked: MarkedTask
    sentences: Sequence[Span]
    verdicts: Mapping[int, Verdict]


def judged_tasks(
    service: Service, project: Project, task_ids: Sequence[int], progress: Progress, stage: str, split_all: bool = False
) -> Iterator[Judged]:
    """Tasks without labels are not split into sentences unless asked. No session is open between tasks."""
    names, done = set(project.layout.names), 0
    for ids in chunks(task_ids, 50):
        with service.store.session() as session:
            found = list(marked_tasks(session, project, ids))
        for marked in found:
            progress(stage, done := done + 1, len(task_ids))
            if project.layout.kind is Kind.REVISION:
                yield Judged(MarkedTask(marked.task, marked.text, marked.annotations, []), [], {})
            else:
                sentences = task_document(project, marked.task).spans if marked.marks or split_all else []
                yield Judged(marked, sentences, verdicts(marked, sentences, names))


def live_task_ids(service: Service, project: Project) -> list[int]:
    with service.store.session() as session:
        return list(
            session.scalars(select(Task.id).filter_by(project_id=project.id, deleted_at=None).order_by(Task.id))
        )


class Gatherer:
    """`emails` go by user id. A name stands in for one that is not known."""

    def __init__(self, service: Service, project: Project, emails: Mapping[int, str]) -> None:
        self.layout, self.emails = project.layout, emails
        with service.store.session() as session:
            self.people = People(session)
            batches = select(Batch.id, Batch.author).filter_by(project_id=project.id)
            self.batch_authors: dict[str | None, int | None] = {row.id: row.author for row in session.execute(batches)}

    def dossier(self, judged: Judged) -> Dossier:
        task, text = judged.marked.task, judged.marked.text
        marks = sorted(judged.marked.marks, key=lambda mark: (mark.span or (len(text), 0), mark.annotation is None))
        statuses = _statuses(judged, self.layout)
        return Dossier(
            id=task.number,
            title=task.title,
            text=text,
            data={name: value for name, value in task.data.items() if name != self.layout.labelling.field},
            annotations=[self._submitted(one) for one in judged.marked.annotations],
            labels=[self.labelled(mark, statuses[mark]) for mark in marks],
        )

    def labelled(self, mark: Mark, status: Status) -> Labelled:
        start, end = mark.span or (None, None)
        return Labelled(
            start=start,
            end=end,
            text=mark.quote,
            label=mark.label,
            # A lateral label stays its maker's when someone else submits the document.
            author=self._author(self.batch_authors.get(mark.batch, mark.author)),
            origin=mark.origin,
            annotation=mark.annotation,
            batch=mark.batch,
            time=_time(mark.at),
            status=status,
        )

    def _submitted(self, one: Annotation) -> Submitted:
        answers = [
            Answer(region.control, region.values, region.origin, *(region.span or ()))
            for region in one.regions
            if self._is_answer(region.control, region.origin)
        ]
        author = self._author(one.author)
        return Submitted(
            one.number, author, _time(one.updated_at), _time(one.opened_at), one.seconds, one.offered, answers
        )

    def _is_answer(self, name: str, origin: Origin) -> bool:
        """Probe spans are questions, and the panels that we filled are submitted along with people's work."""
        control = self.layout.controls.get(name)
        if self.layout.kind is Kind.REVISION and name in ("revised", "decision"):
            return control is not None
        return bool(control and control != self.layout.main and not control.probe and origin is not Origin.SUGGESTION)

    def _author(self, user: int | None) -> str | None:
        return None if user is None else self.emails.get(user) or self.people.name(user)


def _time(seconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


def _statuses(judged: Judged, layout: Layout) -> dict[Mark, Status]:
    statuses = {verdict.mark: Status.COUNTS for verdict in judged.verdicts.values() if verdict.mark}
    for verdict in judged.verdicts.values():
        for vote in verdict.votes:
            statuses.setdefault(vote, _against(vote, verdict))
    ends = [sentence.end for sentence in judged.sentences]
    for mark in judged.marked.marks:
        if mark in statuses:
            continue
        near = judged.verdicts.get(bisect_right(ends, mark.span.start)) if mark.span else None
        if mark.span is None:
            statuses[mark] = Status.UNPLACED
        elif mark.label not in layout.labelling.label_values:
            statuses[mark] = Status.RETIRED
        elif mark.annotation is None:
            statuses[mark] = Status.AGREES if near and near.label == mark.label else Status.REMOVED
        elif near is None or (near.mark and near.mark.annotation == mark.annotation):
            # A second phrase that the same person marked in one sentence.
            statuses[mark] = Status.COUNTS
        else:
            statuses[mark] = _against(mark, near)
    return statuses


def _against(mark: Mark, verdict: Verdict) -> Status:
    if verdict.mark is None:
        return Status.TIE
    return Status.AGREES if mark.label == verdict.label else Status.OVERRULED
