"""Removing a project, with all its text, from Glossator."""

import shutil

from sqlalchemy import delete

from glossator.service import Service
from glossator.store.tables import Project
from glossator.wiring import our_backend, our_webhook


def remove_project(service: Service, project: Project) -> None:
    """Label Studio keeps the project itself, disconnected. Its review project, which we filled, is deleted."""
    reviews = [other for other in service.projects() if other.parent_id == project.id]
    # Disconnected first, or the next event would bring it back.
    if studio := service.studio_for(project):
        backend = our_backend(service, project, studio.backends(project.number))
        if backend:
            studio.delete_backend(backend.id)
        if hook := our_webhook(studio, project.number, backend.url if backend else project.backend_url or ""):
            studio.delete_webhook(hook.id)
    for review in reviews:
        if studio := service.studio_for(review):
            studio.delete_project(review.number)
    with service.store.session() as session:
        session.execute(delete(Project).where(Project.id == project.id))
    service.store.erase_deleted()
    for removed in (project, *reviews):
        shutil.rmtree(service.folder(removed), ignore_errors=True)
