"""Sentences that people ask about. They become the first review tasks."""

import time

from glossator.review.companion import companion_of
from glossator.service import Service
from glossator.store.jobs import owe
from glossator.store.review_tables import ReviewQuestion
from glossator.store.tables import Project
from glossator_models.documents import Span


def ask_about(service: Service, project: Project, task_id: int, span: Span) -> Project | None:
    """Queue the sentence at `span` as a seed. Returns the review project, or None if there is none to queue it in."""
    with service.store.writing(project.id) as (session, _):
        companion = companion_of(session, project)
        if companion:
            start, end = span
            question = ReviewQuestion(
                task_id=task_id, start=start, end=end, project_id=project.id, asked_at=time.time()
            )
            session.merge(question)
            owe(session, project.id, "review", asked=True)
    return companion
