"""Making the review project's tasks match our offers. Label Studio is called only where they differ."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from glossator.lateral.links import lateral_url
from glossator.records import TaskRecord
from glossator.review.offers import rows_of, unsettled_offers
from glossator.service import Service
from glossator.store.review_tables import ReviewOffer, ReviewRow
from glossator.store.tables import Project, Task
from glossator.studio.client import Studio, unless_status
from glossator.studio.review import OFFER_FIELD, Option, ReviewTask, Source, Standing, write_task

_GRACE_SECONDS = 24 * 3600
"""A withdrawn task is deleted after this long, which is how long Label Studio holds a task for whoever opened it."""

_UPDATES_PER_RUN = 40
_OPEN = (Standing.ASKED, Standing.STOCK)
_SENT = "sent"
"""An offer's `shown` from just before its import until we know what Label Studio holds."""


@dataclass(frozen=True)
class _Wanted:
    offer: ReviewOffer
    standing: Standing
    fields: dict[str, Any]

    @property
    def digest(self) -> str:
        return sha256(json.dumps(self.fields).encode()).hexdigest()[:16]


def mirror_offers(service: Service, project: Project, companion: Project) -> bool:
    """Returns whether there is more to do."""
    with service.store.session() as session:
        offers = unsettled_offers(session, companion)
        closed = [offer for offer in offers if not offer.is_open]
        chosen = closed[:_UPDATES_PER_RUN] + [offer for offer in offers if offer.is_open]
        rows = rows_of(session, chosen)
        wanted = [_wanted(session, project, offer, rows[offer.id]) for offer in chosen]
        withdrawn = select(ReviewOffer).filter_by(companion_id=companion.id, answered=False)
        old = withdrawn.where(ReviewOffer.withdrawn_at < time.time() - _GRACE_SECONDS)
        expired = session.scalars(old.limit(_UPDATES_PER_RUN)).all()
    differing = [one for one in wanted if one.digest != one.offer.shown or not one.offer.is_open]
    if not (differing or expired) or not (studio := service.studio_for(companion)):
        return False
    _import(service, studio, companion, [one for one in differing if one.offer.number is None])
    outdated = [one.offer for one in differing if one.digest != one.offer.shown]
    tasks = _tasks_of(studio, companion, [*outdated, *expired])
    for one in differing:
        if one.offer.id in tasks:
            with unless_status(404):
                studio.update_task(tasks[one.offer.id].id, **one.fields)
        _note(service, one)
    for offer in expired:
        _delete(service, studio, offer, tasks.get(offer.id))
    return len(closed) > _UPDATES_PER_RUN


def _tasks_of(studio: Studio, companion: Project, offers: Sequence[ReviewOffer]) -> dict[str, TaskRecord]:
    """By offer. A number alone is not safe to write to: a deleted task's is given to the next, in any project."""
    numbers = {offer.id: offer.number for offer in offers if offer.number is not None}
    found = {str(task.data.get(OFFER_FIELD)): task for task in studio.tasks(companion.number, list(numbers.values()))}
    return {offer: task for offer, task in found.items() if numbers.get(offer) == task.id}


def _wanted(session: Session, project: Project, offer: ReviewOffer, rows: Sequence[ReviewRow]) -> _Wanted:
    if project.gone:
        # Only what is shown changes, so a project that turns out to be there after all has lost nothing.
        closed = Standing.ANSWERED if offer.answered else Standing.WITHDRAWN
        blank = ReviewTask(offer.id, closed, "", None, project.layout.names, offer.label, [])
        return _Wanted(offer, closed, write_task(blank))
    ids = [task_id for task_id in (offer.seed_task_id, *(row.task_id for row in rows)) if task_id]
    found = session.execute(select(Task.id, Task.title, Task.number).where(Task.id.in_(ids)))
    tasks = {task_id: (title, number) for task_id, title, number in found}

    def source(task_id: int | None, start: int) -> Source | None:
        return Source(tasks[task_id][0], lateral_url(project, tasks[task_id][1], start)) if task_id else None

    options = [
        Option(row.position, row.quote, row.copies, row.ticked, row.before, row.after, source(row.task_id, row.start))
        for row in rows
        if row.copies
    ]
    standing = _standing(offer)
    origin = source(offer.seed_task_id, offer.seed_start)
    task = ReviewTask(offer.id, standing, offer.seed, origin, project.layout.names, offer.label, options)
    return _Wanted(offer, standing, write_task(task))


def _standing(offer: ReviewOffer) -> Standing:
    if offer.is_open:
        return Standing.ASKED if offer.asked else Standing.STOCK
    return Standing.ANSWERED if offer.answered else Standing.WITHDRAWN


def _import(service: Service, studio: Studio, companion: Project, wanted: Sequence[_Wanted]) -> None:
    """Give the offers their tasks' numbers. A run that was killed may have imported some already."""
    if any(one.offer.shown == _SENT for one in wanted):
        with service.store.session() as session:
            known = set(session.scalars(select(ReviewOffer.number).filter_by(companion_id=companion.id)))
        strays = studio.tasks(companion.number, sorted(studio.task_stamps(companion.number).keys() - known))
        numbers = {str(task.data.get(OFFER_FIELD)): task.id for task in strays}
        for one in wanted:
            one.offer.number = numbers.get(one.offer.id)
    if not (new := [one for one in wanted if one.offer.number is None and one.standing in _OPEN]):
        return
    with service.store.writing(new[0].offer.project_id) as (session, _):
        session.execute(
            update(ReviewOffer).where(ReviewOffer.id.in_([one.offer.id for one in new])).values(shown=_SENT)
        )
    imported = studio.import_tasks(companion.number, [{"data": one.fields["data"]} for one in new])
    for one, number in zip(new, imported, strict=True):
        one.offer.number = number
        one.offer.shown = one.digest if one.standing is Standing.STOCK else _SENT


def _note(service: Service, wanted: _Wanted) -> None:
    with service.store.writing(wanted.offer.project_id) as (session, project):
        offer = session.get_one(ReviewOffer, wanted.offer.id)
        if offer.number != wanted.offer.number:
            # An offer that had this number has lost its task, though we may not have heard of that yet.
            same = select(ReviewOffer).filter_by(companion_id=offer.companion_id, number=wanted.offer.number)
            for earlier in session.scalars(same):
                earlier.answered |= earlier.is_open
        offer.number, offer.shown = wanted.offer.number, wanted.digest
        # A submission may have come in meanwhile, and then the offer is mirrored once more.
        if not offer.is_open:
            offer.settled = _wanted(session, project, offer, rows_of(session, [offer])[offer.id]).digest == offer.shown


def _delete(service: Service, studio: Studio, offer: ReviewOffer, task: TaskRecord | None) -> None:
    """A task that holds someone's draft or annotation stays, and is looked at again later."""
    in_use = task is not None and (task.has_draft or bool(task.annotations))
    if task and not in_use:
        studio.delete_task(task.id)
    with service.store.writing(offer.project_id) as (session, _):
        change = update(ReviewOffer).values(withdrawn_at=time.time()) if in_use else delete(ReviewOffer)
        session.execute(change.filter_by(id=offer.id))
