"""Keeping the review project stocked: first the sentences that people asked about, then the most promising."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import delete, select

from glossator.jobs.run import Run
from glossator.labelling.blind import is_blind
from glossator.labelling.corpus import Corpus, current_corpus
from glossator.lateral.search import searchable
from glossator.review.companion import existing_companion
from glossator.review.mirroring import mirror_offers
from glossator.review.offers import learnt_shift, offered_rows, record_offer, unsettled_offers
from glossator.review.upkeep import forget_deleted, refresh_offers
from glossator.service import Service
from glossator.store.review_tables import ReviewBookmark, ReviewQuestion
from glossator.store.tables import Project
from glossator_models.documents import Span
from glossator_models.labeller.examples import rows_of
from glossator_models.seeds import STOCK, Planner

Mask = NDArray[np.bool_]

_QUESTIONS_PER_RUN = 10
_ENOUGH_INDEXED = 20_000
"""While an import is being indexed, seeds are proposed only once there are this many sentences to choose from."""


def run_review(run: Run) -> None:
    service = run.service
    with service.store.session() as session:
        if session.get(ReviewBookmark, run.project.id) is None:
            return
    with service.store.writing(run.project.id) as (session, project):
        forget_deleted(session, project, session.get_one(ReviewBookmark, project.id))
        companion = existing_companion(session, project)
    attend = mirror_offers if project.gone else _restock
    if companion and attend(service, project, companion):
        run.again()


def _restock(service: Service, project: Project, companion: Project) -> bool:
    """Returns whether there is more to do."""
    corpus = current_corpus(service, project.id)
    offerable = _offerable(service, corpus)
    more = project.options.review and _answer_questions(service, corpus, companion, offerable)
    with service.store.writing(project.id) as (session, _):
        refresh_offers(session, corpus, companion, offerable)
    more |= mirror_offers(service, project, companion)
    if project.options.review and _top_up(service, corpus, companion, offerable):
        more |= mirror_offers(service, project, companion)
    return more


def _offerable(service: Service, corpus: Corpus) -> Mask:
    """Unlabelled rows, less the blind sample and submitted documents, where a blank may be deliberate."""
    project, index = corpus.project, corpus.index
    offerable = searchable(corpus, unlabelled=True)
    if project.layout.labelling.spans:
        offerable[rows_of(index, corpus.labels.finished)] = False
    if share := project.options.blind_share:
        blind = (entry.key for entry in corpus.entries.values() if is_blind(project, entry.number))
        offerable[service.keep(("blind rows", project.id), (index, share), lambda: rows_of(index, blind))] = False
    return offerable


def _planner(service: Service, corpus: Corpus, companion: Project, offerable: Mask, *, asked: bool) -> Planner:
    """A sentence that was asked about may take rows from the stock, which then gives them up."""
    free = offerable.copy()
    with service.store.session() as session:
        free[offered_rows(session, corpus, companion, stock=not asked)] = False
        shift = learnt_shift(session, corpus.project)
    return Planner(
        corpus.index,
        corpus.labels,
        free,
        suggester=corpus.suggester,
        beliefs=corpus.beliefs,
        precision=corpus.project.options.precision,
        shift=shift,
    )


def _answer_questions(service: Service, corpus: Corpus, companion: Project, offerable: Mask) -> bool:
    """Returns whether more are waiting."""
    with service.store.session() as session:
        found = select(ReviewQuestion).filter_by(project_id=corpus.project.id).order_by(ReviewQuestion.asked_at)
        ready = _ready(corpus, session.scalars(found).all())
        if not ready:
            return False
        waiting = {offer.seed for offer in unsettled_offers(session, companion) if offer.asked and offer.is_open}
    planner = _planner(service, corpus, companion, offerable, asked=True)
    for question in ready[:_QUESTIONS_PER_RUN]:
        seed = _seed(corpus, question)
        review = None if seed is None or corpus.index.text(seed) in waiting else planner.around(seed)
        with service.store.writing(corpus.project.id) as (session, _):
            session.execute(delete(ReviewQuestion).filter_by(task_id=question.task_id, start=question.start))
            if review:
                record_offer(session, corpus, companion, review, asked=True)
                waiting.add(corpus.index.text(review.seed))
    return len(ready) > _QUESTIONS_PER_RUN


def _ready(corpus: Corpus, questions: Sequence[ReviewQuestion]) -> list[ReviewQuestion]:
    """A question waits until its task is indexed."""
    entries = (corpus.entries.get(question.task_id) for question in questions)
    return [one for one, entry in zip(questions, entries, strict=True) if not entry or entry.key in corpus.index]


def _seed(corpus: Corpus, question: ReviewQuestion) -> int | None:
    entry = corpus.entries.get(question.task_id)
    if entry is None or is_blind(corpus.project, entry.number):
        return None
    return corpus.row_at(entry, Span(question.start, question.end))


def _top_up(service: Service, corpus: Corpus, companion: Project, offerable: Mask) -> bool:
    """Returns whether anything was added."""
    with service.store.session() as session:
        stock = sum(offer.is_open and not offer.asked for offer in unsettled_offers(session, companion))
    if stock > STOCK // 2 or not offerable.any() or (corpus.index.size < _ENOUGH_INDEXED and corpus.unindexed):
        return False
    reviews = _planner(service, corpus, companion, offerable, asked=False).most_promising(STOCK - stock)
    for review in reviews:
        with service.store.writing(corpus.project.id) as (session, _):
            record_offer(session, corpus, companion, review, asked=False)
    return bool(reviews)
