"""Turning submissions in the review project into batches in the project that it serves."""

from collections.abc import Sequence
from hashlib import sha256

from sqlalchemy import select
from sqlalchemy.orm import Session

from glossator.jobs.run import Run
from glossator.labelling.blind import is_blind
from glossator.lateral.batches import Sentence, apply_batch, undo_batch
from glossator.review.offers import rows_of
from glossator.review.upkeep import copy_counts
from glossator.service import Service
from glossator.store.changes import labels_changed
from glossator.store.jobs import owe
from glossator.store.review_tables import ReviewAnswer, ReviewBookmark, ReviewCopy, ReviewOffer, ReviewRow
from glossator.store.tables import Annotation, Batch, Project, Task
from glossator.studio.review import OFFER_FIELD, read_answer
from glossator_models.differences import differs_by_negation
from glossator_models.documents import Span
from glossator_models.seeds import verdicts_on


def run_collect(run: Run) -> None:
    service, companion = run.service, run.project
    with service.store.session() as session:
        bookmark = session.get(ReviewBookmark, companion.id)
        if bookmark is None or companion.parent_id is None:
            return
        changed = select(Task).where(Task.project_id == companion.id, Task.revision > bookmark.revision)
        tasks = session.scalars(changed.order_by(Task.revision)).all()
    project = service.project(companion.parent_id)
    for task in tasks:
        _collect(service, project, task)
    with service.store.writing(project.id) as (session, _):
        session.get_one(ReviewBookmark, companion.id).revision = companion.revision


def _offer_of(session: Session, task: Task) -> ReviewOffer | None:
    """By the id in its data while it has any, since Label Studio gives a deleted task's number to the next."""
    ours = select(ReviewOffer).filter_by(companion_id=task.project_id)
    if task.deleted_at is not None:
        earlier = ours.where(ReviewOffer.number == task.number, ReviewOffer.created_at < task.deleted_at)
        return session.scalar(earlier.order_by(ReviewOffer.created_at.desc()))
    named = str(task.data.get(OFFER_FIELD))
    offer = session.scalar(ours.filter_by(id=named)) if named.isascii() and named.isalnum() else None
    return offer if offer and offer.number in (None, task.number) else None


def _collect(service: Service, project: Project, task: Task) -> None:
    with service.store.writing(project.id) as (session, project):
        if (offer := _offer_of(session, task)) is None:
            return
        annotations = session.scalars(select(Annotation).filter_by(task_id=task.id).order_by(Annotation.number)).all()
        # Read after the annotations, which a task's deletion takes with it.
        deleted = session.scalar(select(Task.deleted_at).filter_by(id=task.id)) is not None
        standing = [annotation for annotation in annotations if annotation.deleted_at is None]
        answered = offer.answered or offer.is_open if deleted else bool(standing)
        # First, so that the stocking job does not take this task's own labels for a reason to withdraw it.
        if answered != offer.answered:
            offer.answered, offer.settled = answered, False
            owe(session, project.id, "review")
        rows = rows_of(session, [offer])[offer.id]
        answers = session.execute(select(ReviewAnswer.annotation, ReviewAnswer.digest).filter_by(offer_id=offer.id))
        acted_on = dict(answers.all())
    # Clearing finished tasks out of the review project takes back nobody's labels.
    if deleted:
        return
    for annotation in annotations:
        submitted = annotation.deleted_at is None and not annotation.skipped
        regions = annotation.regions if submitted else ()
        digest = sha256(ascii(sorted((one.control, sorted(one.values)) for one in regions)).encode()).hexdigest()[:16]
        if digest != acted_on.get(annotation.number, None if regions else digest):
            label, ticked = read_answer(regions, project.layout.names, [row.position for row in rows])
            # A label that has left the config cannot be applied anew, and is no reason to drop the earlier batch.
            if label is not None or not ticked:
                _replace_batch(service, project, offer, rows, annotation, label, ticked)
                _remember(service, offer, annotation, digest, label, ticked)


def _replace_batch(
    service: Service,
    project: Project,
    offer: ReviewOffer,
    rows: Sequence[ReviewRow],
    annotation: Annotation,
    label: str | None,
    ticked: Sequence[int],
) -> None:
    """The new batch comes before the old one goes, and its id makes a repeat harmless."""
    edition = sha256(ascii((annotation.updated_at, annotation.author, label, ticked)).encode()).hexdigest()[:12]
    prefix = f"{offer.id[:16]}.{annotation.number}."
    with service.store.writing(project.id) as (session, _):
        # Until `_remember`, so that a run after a kill acts on this annotation whatever it says by then.
        session.merge(ReviewAnswer(offer_id=offer.id, annotation=annotation.number, digest=""))
        sentences = _sentences(session, project, offer, [row for row in rows if row.position in ticked])
        in_force = select(Batch.id).filter_by(project_id=project.id, review=annotation.number, undone_at=None)
        earlier = [batch for batch in session.scalars(in_force) if batch.startswith(prefix)]
    if label is not None and sentences:
        span = Span(offer.seed_start, offer.seed_start + len(offer.seed))
        apply_batch(
            service,
            project,
            label,
            sentences,
            author=annotation.author,
            seed=Sentence(offer.seed_task_id, span, offer.seed) if offer.seed_task_id else None,
            batch_id=prefix + edition,
            review=annotation.number,
        )
    for batch in earlier:
        if batch != prefix + edition:
            undo_batch(service, project, batch, by=annotation.author)


def _sentences(session: Session, project: Project, offer: ReviewOffer, rows: Sequence[ReviewRow]) -> list[Sentence]:
    quotes = {row.position: row.quote for row in rows}
    columns = select(ReviewCopy.position, ReviewCopy.task_id, ReviewCopy.start, Task.number).join(Task)
    return [
        Sentence(task_id, Span(start, start + len(quotes[position])), quotes[position])
        for position, task_id, start, number in session.execute(columns.where(ReviewCopy.offer_id == offer.id))
        if position in quotes and not is_blind(project, number)
    ]


def _remember(
    service: Service, known: ReviewOffer, annotation: Annotation, digest: str, label: str | None, ticked: Sequence[int]
) -> None:
    with service.store.writing(known.project_id) as (session, project):
        offer = session.get_one(ReviewOffer, known.id)
        offer.settled = False
        rows, counts = rows_of(session, [offer])[offer.id], copy_counts(session, offer)
        for row in rows:
            # Ticked in an editor that was opened before the row was dropped: a resubmission must still show it.
            if row.position in ticked and not row.copies:
                row.copies = counts.get(row.position, 0)
        shown = [row for row in rows if row.copies]
        kept = verdicts_on([row.ticked for row in shown], [row.position in ticked for row in shown])
        for row, verdict in zip(shown, kept, strict=True):
            row.kept = None if label is None else verdict
            # A negated seed comes unticked, so leaving it so is a refusal too.
            doubted = row.ticked or differs_by_negation(offer.seed, row.quote)
            row.refused = label if doubted and not verdict else None
        session.get_one(ReviewAnswer, (offer.id, annotation.number)).digest = digest
        labels_changed(session, project)
