"""Fetching the text of tasks whose data holds only the URL of a file in Label Studio."""

from glossator.service import Service
from glossator.store.changes import texts_changed
from glossator.store.tables import Project, Task
from glossator.store.tasks import describe_text
from glossator.studio.client import Studio
from glossator.studio.transport import StudioError
from glossator_models.errors import InputError


def fetch_file(service: Service, studio: Studio, known: Project, waiting: Task) -> Task:
    """The task with its text, or with the reason why there is none as its `problem`."""
    address = known.layout.source(waiting.data)
    text = problem = None
    try:
        text = studio.fetch_text(address)
    except InputError as error:
        problem = str(error)
    except StudioError as error:
        # Any other refusal may be this file's alone, and each sync tries it again.
        if error.status in (None, 401):
            raise
        problem = f"Its file cannot be fetched. {error}"
    if problem and problem == waiting.problem:
        return waiting
    with service.store.writing(known.id) as (session, project):
        task = session.get_one(Task, waiting.id)
        if task.awaits_file and project.layout.source(task.data) == address:
            task.fetched = text
            describe_text(project, task)
            task.problem = problem or task.problem
            if text is not None:
                texts_changed(session, project, [task.id])
    return task
