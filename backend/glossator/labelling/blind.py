"""The blind sample: a share of documents served without suggestions, and some of those to two annotators."""

from hashlib import sha256

from glossator.store.tables import Project


def _draw(project: Project, task_number: int, purpose: str) -> float:
    """Even in [0, 1) and fixed per task, so that raising a share only adds tasks."""
    digest = sha256(f"{purpose} {project.created} {task_number}".encode()).digest()
    return int.from_bytes(digest[:6]) / 2**48


def is_blind(project: Project, task_number: int) -> bool:
    return _draw(project, task_number, "blind") < project.options.blind_share


def is_double(project: Project, task_number: int) -> bool:
    return is_blind(project, task_number) and _draw(project, task_number, "double") < project.options.double_share
