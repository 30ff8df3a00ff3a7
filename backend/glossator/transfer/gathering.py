"""A project's tasks as dossiers: every person's label, and what became of it."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import select

from glossator.labelling.marks import Mark, MarkedTask, annotation_marks, marked_tasks
from glossator.labelling.sentences import task_document
from glossator.labelling.verdicts import Verdict, verdicts
from glossator.service import Service
from glossator.store.database import chunks
from glossator.store.facts import People
from glossator.store.tables import Annotation, Batch, Project, Task
from glossator.studio.layout import Kind, Layout
from glossator.studio.results import read_regions
from glossator.transfer.dossier import Answer, Dossier, Labelled, Status, Submitted
from glossator.transfer.extras import extras_in, is_tool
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
            found = sorted(marked_tasks(session, project, ids), key=lambda marked: marked.task.number)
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
            session.scalars(select(Task.id).filter_by(project_id=project.id, deleted_at=None).order_by(Task.number))
        )


class Gatherer:
    """`emails` go by user id. A name stands in for one that is not known."""

    def __init__(self, service: Service, project: Project, emails: Mapping[int, str]) -> None:
        self.layout, self.emails = project.layout, emails
        with service.store.session() as session:
            self.people = People(session)
            batches = select(Batch.id, Batch.author).filter_by(project_id=project.id)
            self.batch_authors: dict[str | None, int | None] = {row.id: row.author for row in session.execute(batches)}

    def dossier(self, judged: Judged, results: Mapping[int, list[Any]]) -> Dossier:
        """`results` are the annotations' as Label Studio has them, by id."""
        task, text = judged.marked.task, judged.marked.text
        marks = sorted(judged.marked.marks, key=lambda mark: (mark.span or (len(text), 0), mark.annotation is None))
        statuses, ids = _statuses(judged, self.layout), _region_ids(judged.marked, self.layout, results)
        return Dossier(
            id=task.number,
            title=task.title,
            text=text,
            data={name: value for name, value in task.data.items() if name != self.layout.labelling.field},
            annotations=[self._submitted(one, results.get(one.number, [])) for one in judged.marked.annotations],
            labels=[self.labelled(mark, statuses[mark], ids.get(mark, "")) for mark in marks],
        )

    def labelled(self, mark: Mark, status: Status, region_id: str = "") -> Labelled:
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
            region_id=region_id,
        )

    def _submitted(self, one: Annotation, result: list[Any]) -> Submitted:
        layout = self.layout
        labelling = [layout.labelling.name] if layout.kind is Kind.SENTENCES else []
        controls = layout.controls.keys() - labelling
        extras = list(extras_in(layout, result, lambda item: item.get("from_name") in labelling))
        answers = [
            Answer(region.control, region.values, region.origin, *(region.span or ()))
            for region in one.regions
            if region.control in controls and not is_tool(layout, region.control, region.origin)
        ]
        author = self._author(one.author)
        return Submitted(
            one.number, author, _time(one.updated_at), _time(one.opened_at), one.seconds, one.offered, answers, extras
        )

    def _author(self, user: int | None) -> str | None:
        return None if user is None else self.emails.get(user) or self.people.name(user)


def _time(seconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


def _region_ids(marked: MarkedTask, layout: Layout, results: Mapping[int, list[Any]]) -> dict[Mark, str]:
    """Relations and per-region answers point at a label by its region's id."""
    ids: dict[Mark, str] = {}
    for one in marked.annotations:
        there = {(r.control, r.span, r.values): r.id for r in read_regions(results.get(one.number, []))}
        own = (r for r in one.regions if r.control == layout.labelling.name for _ in r.values)
        for mark, region in zip(annotation_marks(layout.labelling, marked.text, one), own, strict=True):
            ids[mark] = there.get((region.control, region.span, region.values), "")
    return ids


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
