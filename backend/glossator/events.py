"""Recording an event. The work that follows from it is owed to a job, so that the answer goes out at once."""

import time

from glossator.service import Service
from glossator.store.changes import ask_for_training
from glossator.store.jobs import owe
from glossator.store.projects import record_project
from glossator.store.tasks import delete_annotations, delete_tasks, record_tasks
from glossator.studio.messages import Event


def record_event(service: Service, event: Event) -> None:
    known = record_project(service.store, event.project)
    with service.store.writing(known.id) as (session, project):
        project.event_at = time.time()
        record_tasks(session, project, event.tasks)
        delete_annotations(session, project, event.deleted_annotations)
        delete_tasks(session, project, event.deleted_tasks)
        if event.train:
            owe(session, project.id, "sync")
            ask_for_training(session, project)
