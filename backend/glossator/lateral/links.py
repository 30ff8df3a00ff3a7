"""Addresses of the lateral page, as people's browsers reach it."""

from glossator.store.tables import Project


def lateral_url(project: Project, task: int, offset: int = 0) -> str | None:
    """At the sentence around `offset` in the task with Label Studio's id `task`. None until our address is known."""
    base = project.pages_url
    return base and f"{base.rstrip('/')}/projects/{project.number}/lateral?task={task}&at={offset}"
