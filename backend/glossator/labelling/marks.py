"""Every person's label on a task, placed on the task's text as it is now."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from glossator.records import AnnotationRecord, Origin
from glossator.store.database import chunks
from glossator.store.tables import Annotation, Batch, BatchLabel, Project, Task
from glossator.store.tasks import annotations_of
from glossator.studio.layout import Control
from glossator_models.documents import Span


@dataclass(frozen=True, slots=True)
class Mark:
    """One person's label. `annotation` is set if it was made or submitted in the document.

    `span` is None if the labelled words are no longer in the text: the mark is kept, but counts for nothing.
    """

    span: Span | None
    quote: str
    label: str
    author: int | None
    origin: Origin
    at: float
    batch: str | None = None
    annotation: int | None = None


@dataclass(frozen=True)
class MarkedTask:
    task: Task
    text: str
    annotations: Sequence[Annotation]
    marks: Sequence[Mark]


def whole_span(text: str) -> Span:
    """The one sentence of a one-sentence task."""
    start = len(text) - len(text.lstrip())
    return Span(start, max(start, len(text.rstrip())))


def anchor(text: str, span: Span, quote: str) -> Span | None:
    """Where `quote`, which was at `span`, is now: there still, or at its nearest occurrence."""
    if not quote:
        return Span(span.start, min(span.end, len(text))) if span.start < min(span.end, len(text)) else None
    if text.startswith(quote, span.start):
        return Span(span.start, span.start + len(quote))
    found = (text.rfind(quote, 0, span.start + len(quote)), text.find(quote, span.start))
    start = min((start for start in found if start >= 0), key=lambda start: abs(start - span.start), default=None)
    return None if start is None else Span(start, start + len(quote))


def marked_tasks(
    session: Session, project: Project, task_ids: Sequence[int], *, batches_only: bool = False
) -> Iterator[MarkedTask]:
    """The tasks that are not deleted, with all their marks, including labels that the config no longer has.

    `batches_only` leaves out the marks of annotations, and spares reading them.
    """
    control = project.layout.labelling
    for ids in chunks(task_ids, 200):
        annotations = annotations_of(session, ids, regions=not batches_only)
        batched = defaultdict(list)
        found = select(BatchLabel, Batch).join(Batch).where(BatchLabel.task_id.in_(ids))
        # An undone batch matters only for knowing the annotations that we made of it.
        found = found.where(Batch.undone_at.is_(None)) if batches_only else found
        for label, batch in session.execute(found.order_by(Batch.created_at)):
            batched[label.task_id].append((label, batch))
        for task in session.scalars(select(Task).where(Task.id.in_(ids), Task.deleted_at.is_(None)).order_by(Task.id)):
            text = task.text(project.layout)
            batches = {batch.id for _, batch in batched[task.id]}
            own = [one for one in annotations[task.id] if not batches_only and delivered_batch(one) not in batches]
            marks = [mark for one in own for mark in annotation_marks(control, text, one)]
            # Deleting the annotation that was made of a label takes the label back.
            standing = {None, 0, *(one.number for one in annotations[task.id])}
            for label, batch in batched[task.id]:
                if batch.undone_at is None and label.annotation in standing:
                    marks.append(_batch_mark(text, label, batch))
            yield MarkedTask(task, text, annotations[task.id], marks)


def delivered_batch(annotation: Annotation | AnnotationRecord) -> str | None:
    """The batch of which we made this annotation, while no person has touched it: the editor adds a lead time."""
    untouched = annotation.seconds is None and annotation.opened_at is None and len(annotation.regions) == 1
    return annotation.regions[0].batch if untouched and annotation.regions[0].span is None else None


def annotation_marks(control: Control, text: str, annotation: Annotation) -> Iterator[Mark]:
    """Only the project's own control counts, which leaves out probe spans and panel text."""
    for region in annotation.regions:
        if region.control != control.name:
            continue
        span = anchor(text, region.span, region.quote) if region.span else whole_span(text)
        for value in region.values:
            yield Mark(
                span=span,
                quote=text[span.start : span.end] if span else region.quote,
                label=control.label_names.get(value, value),
                author=annotation.author,
                origin=region.origin,
                at=annotation.updated_at,
                batch=region.batch,
                annotation=annotation.number,
            )


def _batch_mark(text: str, label: BatchLabel, batch: Batch) -> Mark:
    span = anchor(text, Span(label.start, label.end), label.quote)
    return Mark(span, label.quote, batch.label, batch.author, Origin(batch.origin), batch.created_at, batch.id)
