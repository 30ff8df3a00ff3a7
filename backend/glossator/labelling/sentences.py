"""A task as the methods see it: its key in the index, and its sentences."""

from glossator.labelling.marks import whole_span
from glossator.store.tables import Project, Task
from glossator_models.documents import Document
from glossator_models.sentences import SPLITTER_VERSION, split_document


def document_key(project: Project, task_id: int, digest: str) -> str:
    """Changes with the text and with the way it is split, so that the index never holds stale sentences."""
    return f"{task_id}:{digest}:{SPLITTER_VERSION if project.layout.labelling.spans else 'whole'}"


def task_document(project: Project, task: Task) -> Document:
    key, text = document_key(project, task.id, task.digest), task.text(project.layout) if task.digest else ""
    if project.layout.labelling.spans or not text:
        return split_document(key, text)
    start, end = whole_span(text)
    return Document(key, [text[start:end]], [start])
