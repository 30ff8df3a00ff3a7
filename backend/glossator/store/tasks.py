"""Keeping tasks and annotations as Label Studio holds them, whatever the order in which we hear of them.

Everything here that writes does so under the project's lock.
"""

import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session, defer

from glossator.limits import DOCUMENT_CHARACTERS
from glossator.records import AnnotationRecord, Region, TaskRecord
from glossator.store.changes import labels_changed, texts_changed, update_tasks
from glossator.store.database import chunks
from glossator.store.jobs import owe
from glossator.store.tables import Annotation, BatchLabel, Project, Task
from glossator.studio.transport import is_file_path

Tally = Counter[str]
"""How many tasks and annotations were added, changed or deleted, under names such as "tasks added"."""

_TITLE_FIELDS = ("title", "name", "doc", "filename", "file")


def tasks_by_number(session: Session, project_id: int, numbers: Iterable[int]) -> dict[int, Task]:
    found = select(Task).filter_by(project_id=project_id)
    batches = chunks(list(numbers))
    return {task.number: task for batch in batches for task in session.scalars(found.where(Task.number.in_(batch)))}


def annotations_of(
    session: Session, task_ids: Sequence[int], *, regions: bool = True
) -> defaultdict[int, list[Annotation]]:
    """Submitted annotations by task, oldest first: no skips, and none that were deleted."""
    found = select(Annotation).filter_by(deleted_at=None, skipped=False).order_by(Annotation.number)
    found = found if regions else found.options(defer(Annotation.regions))
    by_task = defaultdict(list)
    for ids in chunks(task_ids):
        for annotation in session.scalars(found.where(Annotation.task_id.in_(ids))):
            by_task[annotation.task_id or 0].append(annotation)
    return by_task


def describe_text(project: Project, task: Task) -> None:
    """Set what follows from a task's data: its title, and its text's digest or why there is no text."""
    layout = project.layout
    source = layout.source(task.data)
    by_url = isinstance(source, str) and (layout.labelling.by_url or is_file_path(source))
    task.awaits_file = by_url and task.fetched is None
    text = task.text(layout)
    task.length = len(source.encode("utf-16-le", "surrogatepass")) // 2 if isinstance(source, str) else 0
    task.problem = None
    if task.awaits_file:
        task.problem = "Its text is behind a URL and has not been fetched yet, which needs an API token."
    elif layout.main and not isinstance(source, str):
        task.problem = f"Its data has no text under {layout.main.field!r}."
    elif len(text) > DOCUMENT_CHARACTERS:
        task.problem = f"Its text has {len(text):,} characters; the limit is {DOCUMENT_CHARACTERS:,}."
    task.digest = hashlib.sha256(text.encode()).hexdigest()[:16] if text.strip() and not task.problem else ""
    fields = {name.lower(): value for name, value in task.data.items() if isinstance(value, str | int)}
    title = next((str(fields[name]) for name in _TITLE_FIELDS if fields.get(name)), f"Task {task.number}")
    task.title = " ".join(title.split())[:200].encode(errors="replace").decode()


def record_tasks(
    session: Session, project: Project, records: Sequence[TaskRecord], read_at: float | None = None
) -> Tally:
    """Take in tasks and their annotations, keeping whichever state is newer.

    With `read_at`, the records are whole tasks as read from Label Studio from that time on: they overrule what
    was heard before then, so an annotation that they lack is deleted.
    """
    tally = Tally()
    tasks = tasks_by_number(session, project.id, (record.id for record in records))
    delete_tasks(session, project, [record.id for record in records if _is_successor(record, tasks.get(record.id))])
    rewritten, relabelled = [], []
    live = []
    for record in records:
        if record.id not in tasks:
            tasks[record.id] = Task(project_id=project.id, number=record.id, updated_at=0.0)
            session.add(tasks[record.id])
        task = tasks[record.id]
        earlier = record.created_at and task.created_at and record.created_at < task.created_at
        if (earlier and read_at is None) or (
            _stays_deleted(task.deleted_at, read_at) and not _is_successor(record, task)
        ):
            continue
        task.created_at = record.created_at or task.created_at
        live.append((task, record))
        if record.updated_at >= task.updated_at and (change := _take_data(project, task, record)):
            tally[f"tasks {change}"] += 1
            rewritten.append(task)
        if read_at is not None:
            task.synced_at = record.updated_at
    session.flush()
    known = _known_annotations(session, project, live, whole=read_at is not None)
    for task, record in live:
        changes = _take_annotations(session, project, task, record, known, read_at)
        tally.update(changes)
        if changes or (record.overlap != task.overlap and record.updated_at >= task.updated_at):
            task.overlap = record.overlap
            relabelled.append(task.id)
    if rewritten:
        texts_changed(session, project, [task.id for task in rewritten])
        if any(task.awaits_file for task in rewritten):
            owe(session, project.id, "sync")
    _annotations_changed(session, project, relabelled)
    return tally


def _is_successor(record: TaskRecord, task: Task | None) -> bool:
    """Label Studio's import gives a new task the id of a deleted one, if that was the highest."""
    before = task and (task.created_at or task.deleted_at)
    return bool(before and record.created_at and record.created_at > before)


def _stays_deleted(deleted_at: float | None, read_at: float | None) -> bool:
    return deleted_at is not None and (read_at is None or read_at <= deleted_at)


def _take_data(project: Project, task: Task, record: TaskRecord) -> str | None:
    is_new = task.data is None or task.deleted_at is not None
    task.updated_at = record.updated_at
    if not is_new and task.data == record.data:
        return None
    if is_new:
        task.deleted_at, task.done, task.overlap = None, False, record.overlap
        task.prediction, task.predicted_revision, task.offered = None, 0, 0
    elif project.layout.source(task.data) != project.layout.source(record.data):
        task.fetched = None
    task.data = dict(record.data)
    describe_text(project, task)
    return "added" if is_new else "changed"


class _Known:
    def __init__(self, annotations: Iterable[Annotation]) -> None:
        self.by_number = {annotation.number: annotation for annotation in annotations}
        self.by_task = defaultdict(list)
        for annotation in self.by_number.values():
            self.by_task[annotation.task_id].append(annotation)


def _known_annotations(
    session: Session, project: Project, live: Sequence[tuple[Task, TaskRecord]], whole: bool
) -> _Known:
    numbers = [annotation.id for _, record in live for annotation in record.annotations]
    conditions = [Annotation.number.in_(batch) for batch in chunks(numbers)]
    if whole:
        conditions += [Annotation.task_id.in_(batch) for batch in chunks([task.id for task, _ in live])]
    found = select(Annotation).filter_by(project_id=project.id)
    return _Known(annotation for condition in conditions for annotation in session.scalars(found.where(condition)))


def _take_annotations(
    session: Session, project: Project, task: Task, record: TaskRecord, known: _Known, read_at: float | None
) -> list[str]:
    changes = []
    for heard in record.annotations:
        annotation = known.by_number.get(heard.id)
        is_new = annotation is None or annotation.deleted_at is not None
        if annotation is None:
            offered = task.offered if heard.opened_at is not None else 0
            annotation = Annotation(project_id=project.id, number=heard.id, offered=offered)
            known.by_number[heard.id] = annotation
            session.add(annotation)
        elif _stays_deleted(annotation.deleted_at, read_at) or not (is_new or _supersedes(heard, annotation)):
            continue
        # A late event was made on the text that it carries, which may since have been edited.
        text = (task if task.data == record.data else Task(data=record.data)).text(project.layout)
        annotation.regions = [_quoted(region, text) for region in heard.regions]
        annotation.task_id, annotation.author, annotation.skipped = task.id, heard.author, heard.skipped
        annotation.seconds, annotation.deleted_at = heard.seconds, None
        # Only once: each later edit adds to the lead time, from which the opening time is reckoned.
        if is_new:
            # An outdated prediction may have lacked lateral labels, which must not pass for seen and removed.
            outdated = task.prediction is not None and task.predicted_revision < task.revision
            annotation.opened_at = None if outdated else heard.opened_at
        annotation.updated_at, annotation.recorded_at = heard.updated_at, time.time()
        changes.append("annotations added" if is_new else "annotations changed")
    if read_at is not None:
        present = {heard.id for heard in record.annotations}
        for annotation in known.by_task[task.id]:
            if annotation.number not in present and annotation.deleted_at is None and annotation.recorded_at < read_at:
                annotation.deleted_at, annotation.regions = time.time(), []
                changes.append("annotations deleted")
    return changes


def _supersedes(heard: AnnotationRecord, annotation: Annotation) -> bool:
    """A bulk rename of labels changes an annotation without moving its time."""
    if heard.updated_at != annotation.updated_at:
        return heard.updated_at > annotation.updated_at
    held = [(region.values, region.span) for region in annotation.regions]
    return held != [(region.values, region.span) for region in heard.regions]


def _quoted(region: Region, text: str) -> Region:
    return replace(region, quote=text[region.span.start : region.span.end]) if region.span else region


def _annotations_changed(session: Session, project: Project, task_ids: Sequence[int]) -> None:
    if not task_ids:
        return
    submitted = select(func.count()).where(
        Annotation.task_id == Task.id, Annotation.deleted_at.is_(None), ~Annotation.skipped
    )
    for ids in chunks(task_ids):
        live = update_tasks(ids).where(Task.deleted_at.is_(None))
        session.execute(live.values(done=submitted.scalar_subquery() >= Task.overlap))
    labels_changed(session, project, task_ids)


def delete_annotations(session: Session, project: Project, numbers: Sequence[int]) -> None:
    task_ids = set()
    for number in dict.fromkeys(numbers):
        annotation = session.get(Annotation, (project.id, number))
        if annotation is None:
            session.add(Annotation(project_id=project.id, number=number, deleted_at=time.time()))
        elif annotation.deleted_at is None:
            annotation.deleted_at, annotation.regions = time.time(), []
            task_ids.add(annotation.task_id or 0)
    _annotations_changed(session, project, sorted(task_ids))


def delete_tasks(session: Session, project: Project, numbers: Sequence[int]) -> Tally:
    """Remove the tasks' text and every label that quotes it."""
    now = time.time()
    tasks = tasks_by_number(session, project.id, numbers)
    unheard = set(numbers) - tasks.keys()
    session.add_all(Task(project_id=project.id, number=number, deleted_at=now, done=True) for number in unheard)
    task_ids = [task.id for task in tasks.values() if task.deleted_at is None]
    if not task_ids:
        return Tally()
    emptied: dict[str, object] = {
        "data": {},
        "fetched": None,
        "title": "",
        "digest": "",
        "problem": None,
        "awaits_file": False,
    }
    for ids in chunks(task_ids):
        session.execute(update_tasks(ids).values(deleted_at=now, done=True, **emptied))
        session.execute(update(Annotation).where(Annotation.task_id.in_(ids)).values(deleted_at=now, regions=[]))
        session.execute(delete(BatchLabel).where(BatchLabel.task_id.in_(ids)))
    # Stored predictions may quote the deleted text as a neighbour, so none counts as unchanged.
    predicted = update(Task).where(Task.project_id == project.id, Task.prediction.is_not(None))
    session.execute(predicted.values(prediction=""))
    texts_changed(session, project, task_ids)
    return Tally({"tasks deleted": len(task_ids)})
