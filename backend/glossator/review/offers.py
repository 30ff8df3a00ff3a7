"""Our record of what each review task offers, and what it tells about the sentences."""

import time
from collections import defaultdict
from collections.abc import Sequence
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import and_, insert, or_, select
from sqlalchemy.orm import Session

from glossator.labelling.corpus import Corpus, Entry
from glossator.lateral.search import context_rows
from glossator.store.database import chunks
from glossator.store.review_tables import ReviewCopy, ReviewOffer, ReviewRow
from glossator.store.tables import Project
from glossator_models.seeds import MEMORY, Review, correction

_CONTEXT_CHARACTERS = 70


def unsettled_offers(session: Session, companion: Project) -> Sequence[ReviewOffer]:
    """Oldest first: the open ones, and any that Label Studio does not hold as they are now."""
    found = select(ReviewOffer).filter_by(companion_id=companion.id, settled=False)
    return session.scalars(found.order_by(ReviewOffer.created_at, ReviewOffer.id)).all()


def rows_of(session: Session, offers: Sequence[ReviewOffer]) -> defaultdict[str, list[ReviewRow]]:
    by_offer = defaultdict(list)
    for ids in chunks([offer.id for offer in offers]):
        for row in session.scalars(select(ReviewRow).where(ReviewRow.offer_id.in_(ids)).order_by(ReviewRow.position)):
            by_offer[row.offer_id].append(row)
    return by_offer


def record_offer(session: Session, corpus: Corpus, companion: Project, review: Review, *, asked: bool) -> None:
    index = corpus.index
    key, sentence = index.locate(review.seed)
    offer = ReviewOffer(id=uuid4().hex, project_id=corpus.project.id, companion_id=companion.id, asked=asked)
    offer.seed_task_id, offer.seed_key, offer.seed_sentence = corpus.entry_at(review.seed).id, key, sentence
    offer.seed, offer.seed_start = index.text(review.seed), index.span(review.seed).start
    offer.label, offer.created_at = review.label, time.time()
    session.add(offer)
    session.flush()
    copies = []
    for position, member in enumerate(review.members):
        first = int(member.rows[0])
        row = ReviewRow(offer_id=offer.id, position=position, quote=index.text(first), copies=len(member.rows))
        row.digest, row.odds, row.ticked = _digests(corpus, [first])[0], member.odds, member.ticked
        show_in_context(row, corpus, first)
        session.add(row)
        for copy in member.rows.tolist():
            key, sentence = index.locate(copy)
            place = {"task_id": corpus.entry_at(copy).id, "start": index.span(copy).start}
            copies.append({"offer_id": offer.id, "position": position, "key": key, "sentence": sentence, **place})
    session.execute(insert(ReviewCopy), copies)


def show_in_context(row: ReviewRow, corpus: Corpus, copy: int) -> None:
    before, after = (" ".join(map(corpus.index.text, rows)) for rows in context_rows(corpus, copy))
    row.task_id, row.start = corpus.entry_at(copy).id, corpus.index.span(copy).start
    row.before, row.after = _opening(before[::-1])[::-1], _opening(after)


def _opening(text: str) -> str:
    """Cut between words, in a script that has spaces."""
    if len(text) <= _CONTEXT_CHARACTERS:
        return text
    space = text.rfind(" ", _CONTEXT_CHARACTERS // 2, _CONTEXT_CHARACTERS)
    return text[: space if space > 0 else _CONTEXT_CHARACTERS] + "…"


def _digests(corpus: Corpus, rows: Sequence[int]) -> list[int]:
    signed: list[int] = corpus.index.digests(rows).view(np.int64).tolist()
    return signed


def offered_rows(session: Session, corpus: Corpus, companion: Project, *, stock: bool) -> NDArray[np.int64]:
    """The rows whose text was offered and answered, or waits in a task: an asked one or, with `stock`, any."""
    waiting = [ReviewOffer.companion_id == companion.id, ReviewOffer.withdrawn_at.is_(None)]
    taken = or_(ReviewOffer.answered, and_(*waiting) if stock else and_(*waiting, ReviewOffer.asked))
    found = select(ReviewRow.digest).join(ReviewOffer).where(ReviewOffer.project_id == corpus.project.id, taken)
    digests = np.array(session.scalars(found.where(ReviewRow.copies > 0)).all(), np.int64)
    return corpus.index.rows_with(np.unique(digests.view(np.uint64)))


def learnt_shift(session: Session, project: Project) -> float:
    """How far the latest submissions show the ticks to have been too bold or too shy."""
    found = select(ReviewRow.odds, ReviewRow.kept).join(ReviewOffer).where(ReviewOffer.project_id == project.id)
    judged = found.where(ReviewRow.kept.is_not(None), ReviewRow.odds.is_not(None))
    latest = session.execute(judged.order_by(ReviewOffer.created_at.desc()).limit(MEMORY))
    return correction([(odds, kept) for odds, kept in latest if odds is not None and kept is not None])


def unticked(session: Session, corpus: Corpus, entry: Entry) -> set[tuple[int, str]]:
    """The positions in a task whose text someone unticked, each with the label that they refused it."""
    digests = _digests(corpus, corpus.rows(entry))
    found = select(ReviewRow.digest, ReviewRow.refused, ReviewOffer.project_id).join(ReviewOffer)
    refused = {
        digest: label
        for some in chunks(digests)
        for digest, label, project_id in session.execute(found.where(ReviewRow.digest.in_(some)))
        if label is not None and project_id == corpus.project.id
    }
    return {(position, refused[digest]) for position, digest in enumerate(digests) if digest in refused}
