"""Keeping offers true as their documents are labelled, edited and deleted.

A row keeps its position for good, so whatever an editor that was opened earlier submits still means the same.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Mapped, Session

from glossator.labelling.corpus import Corpus
from glossator.review.offers import rows_of, show_in_context, unsettled_offers
from glossator.store.database import chunks
from glossator.store.review_tables import ReviewBookmark, ReviewCopy, ReviewOffer, ReviewRow
from glossator.store.tables import Project, Task
from glossator.studio.review import OFFER_FIELD

_ASKED_WAITING = 30
"""Beyond this many, the oldest tasks that were asked for give way."""


def forget_deleted(session: Session, project: Project, bookmark: ReviewBookmark) -> None:
    """Take the text of tasks deleted since `bookmark` out of every offer, answered ones too."""
    changed = select(ReviewOffer.id, Task.id).where(Task.project_id == project.id, Task.revision > bookmark.revision)
    quoting = changed.where(ReviewCopy.offer_id == ReviewOffer.id, _is_lost(ReviewCopy.task_id, ReviewCopy.key))
    seeded = changed.where(_is_lost(ReviewOffer.seed_task_id, ReviewOffer.seed_key))
    gone = defaultdict(set)
    for offer_id, task_id in session.execute(quoting.union(seeded)):
        gone[offer_id].add(task_id)
    for offer_id, task_ids in gone.items():
        for ids in chunks(list(task_ids)):
            session.execute(delete(ReviewCopy).where(ReviewCopy.offer_id == offer_id, ReviewCopy.task_id.in_(ids)))
        offer = session.get_one(ReviewOffer, offer_id)
        _forget(session, offer, rows_of(session, [offer])[offer_id], task_ids)
    bookmark.revision = project.revision


def _is_lost(task_id: Mapped[Any], key: Mapped[str]) -> ColumnElement[bool]:
    """The task is deleted, or its id has already gone to a later task with another text."""
    replaced = (Task.created_at > ReviewOffer.created_at) & ~key.contains(Task.digest)
    return (Task.id == task_id) & (Task.deleted_at.is_not(None) | replaced)


def copy_counts(session: Session, offer: ReviewOffer) -> dict[int, int]:
    """By position, the copies that were offered and whose tasks still exist."""
    counted = select(ReviewCopy.position, func.count()).filter_by(offer_id=offer.id).group_by(ReviewCopy.position)
    return dict(session.execute(counted).all())


def _forget(session: Session, offer: ReviewOffer, rows: Sequence[ReviewRow], gone: set[int]) -> None:
    offer.settled = False
    if offer.seed_task_id in gone:
        offer.seed_task_id, offer.seed = None, ""
    left = copy_counts(session, offer)
    for row in rows:
        row.copies = min(row.copies, left.get(row.position, 0))
        if row.task_id in gone:
            row.task_id, row.before, row.after = None, "", ""
        if row.position not in left:
            row.quote = ""
    # The store holds the review task's data as well, and would keep it for good if that project were deleted.
    task = session.scalar(select(Task).filter_by(project_id=offer.companion_id, number=offer.number))
    if task and task.data.get(OFFER_FIELD) == offer.id:
        task.data = {OFFER_FIELD: offer.id}


def refresh_offers(session: Session, corpus: Corpus, companion: Project, offerable: NDArray[np.bool_]) -> None:
    """Drop from open offers the copies that are no longer `offerable`, and withdraw those with too little left."""
    offers = [offer for offer in unsettled_offers(session, companion) if offer.is_open]
    rows = rows_of(session, offers)
    asked = [offer for offer in offers if offer.asked]
    claimed = {row.digest for offer in asked for row in rows[offer.id] if row.copies}

    @cache
    def document(key: str) -> range:
        return corpus.rows(entry) if (entry := corpus.entry_of(key)) else range(0)

    for offer in offers:
        copies = _live_copies(session, offer, document, offerable)
        for row in rows[offer.id]:
            # A row that has left may be on offer elsewhere by now, so it never comes back.
            live = copies[row.position] if row.copies and (offer.asked or row.digest not in claimed) else {}
            row.copies = len(live)
            if live and (row.task_id, row.start) not in live:
                show_in_context(row, corpus, next(iter(live.values())))
        left = sum(row.copies > 0 for row in rows[offer.id])
        if seed_rows := document(offer.seed_key):
            offer.label = corpus.labels.name(seed_rows[offer.seed_sentence]) or offer.label
        worthwhile = left > 0 if offer.asked else 2 * left > len(rows[offer.id])
        if not (seed_rows and worthwhile) or offer in asked[:-_ASKED_WAITING]:
            offer.withdrawn_at = time.time()


def _live_copies(
    session: Session, offer: ReviewOffer, document: Callable[[str], range], offerable: NDArray[np.bool_]
) -> defaultdict[int, dict[tuple[int | None, int], int]]:
    """For each position, the rows of the index by task and offset."""
    live: defaultdict[int, dict[tuple[int | None, int], int]] = defaultdict(dict)
    columns = select(ReviewCopy.position, ReviewCopy.task_id, ReviewCopy.start, ReviewCopy.key, ReviewCopy.sentence)
    for position, task_id, start, key, sentence in session.execute(columns.filter_by(offer_id=offer.id)):
        if (rows := document(key)) and offerable[rows[sentence]]:
            live[position][task_id, start] = rows[sentence]
    return live
