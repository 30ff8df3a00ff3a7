"""How many people Label Studio's stream gives a task to. Community has no screen for it, but honours it."""

from glossator.records import TaskRecord
from glossator.studio.client import Studio, unless_status


def project_overlap(studio: Studio, project: int) -> int:
    """What the project itself asks for."""
    return int(studio.call("GET", f"/api/projects/{project}/")["maximum_annotations"])


def set_overlap(studio: Studio, task: TaskRecord, overlap: int) -> None:
    """The stream goes by `is_labeled`, which Label Studio works out only when an annotation is saved."""
    people = {annotation.author for annotation in task.annotations if not annotation.skipped}
    with unless_status(404):
        studio.update_task(task.id, overlap=overlap, **({"is_labeled": len(people) >= overlap} if people else {}))
