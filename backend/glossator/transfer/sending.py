"""Putting fitted dossiers into Label Studio and the store. Each step first looks at what is there already."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import NAMESPACE_URL, uuid4, uuid5

from sqlalchemy import select
from sqlalchemy.orm import Session

from glossator.service import Service
from glossator.store.changes import labels_changed
from glossator.store.jobs import owe
from glossator.store.tables import Annotation, Batch, BatchLabel, Project, Task
from glossator.store.tasks import annotations_of, record_tasks, tasks_by_number
from glossator.studio.client import Studio
from glossator.studio.exchange import add_annotation, import_form, submitted_regions
from glossator.studio.transport import StudioError
from glossator.transfer.choices import Report
from glossator.transfer.dossier import Dossier, Labelled, Submitted
from glossator.transfer.extras import with_extras

# Small enough that annotators are not kept waiting for Label Studio's database.
_TASKS_PER_REQUEST = 200
_CHARACTERS_PER_REQUEST = 2_000_000


@dataclass
class Slot:
    """A task's id in Label Studio, once it has one, and its text's digest."""

    number: int | None
    digest: str


@dataclass(frozen=True)
class Parcel:
    place: str
    dossier: Dossier
    slot: Slot


def read_back(service: Service, studio: Studio, known: Project, numbers: Sequence[int]) -> None:
    """Record tasks that we just wrote to: imported annotations raise no event, and the server may be down."""
    read_at = time.time()
    records = studio.tasks(known.number, numbers)
    with service.store.writing(known.id) as (session, project):
        record_tasks(session, project, records, read_at)


class Sender:
    def __init__(self, service: Service, studio: Studio, project: Project, report: Report, dry_run: bool) -> None:
        self.service, self.studio, self.project, self.report, self.dry_run = service, studio, project, report, dry_run
        self._waiting: list[Parcel] = []
        self._characters = 0
        self._run = uuid4().hex
        with service.store.session() as session:
            self._own_batches = set(session.scalars(select(Batch.id).filter_by(project_id=project.id)))

    def add(self, parcel: Parcel) -> None:
        labels = [replace(one, batch=self._batch_id(one)) for one in parcel.dossier.labels]
        self._waiting.append(replace(parcel, dossier=replace(parcel.dossier, labels=labels)))
        self._characters += len(parcel.dossier.text)
        is_full = len(self._waiting) >= _TASKS_PER_REQUEST or self._characters >= _CHARACTERS_PER_REQUEST
        # A task that is there takes its annotations a request at a time, so waiting gains nothing.
        if is_full or (parcel.slot.number and parcel.dossier.annotations):
            self.flush()

    def _batch_id(self, one: Labelled) -> str | None:
        """A batch has one label and one author, and its id is unique over all projects."""
        if one.batch in self._own_batches or (one.batch is None and one.annotation is not None):
            return one.batch
        source = one.batch or f"{self._run} {one.author} {one.origin}"
        return uuid5(NAMESPACE_URL, f"{self.project.number}.{self.project.created} {source} {one.label}").hex

    def flush(self) -> None:
        parcels, self._waiting, self._characters = self._waiting, [], 0
        new = {id(parcel.slot): parcel for parcel in reversed(parcels) if parcel.slot.number is None}
        known = [parcel for parcel in parcels if new.get(id(parcel.slot)) is not parcel]
        self._create(list(reversed(new.values())))
        self.report.tally["documents there already"] += len(known)
        if self.dry_run:
            return
        self._read_back(list(new.values()))
        for parcel in known:
            self._annotate(parcel)
        with self.service.store.writing(self.project.id) as (session, project):
            tasks = tasks_by_number(session, project.id, {parcel.slot.number or 0 for parcel in parcels})
            annotations = annotations_of(session, [task.id for task in tasks.values()])
            changed = {
                task.id
                for parcel in parcels
                if (task := tasks.get(parcel.slot.number or 0))
                and self._complete(session, task, annotations[task.id], parcel.dossier)
            }
            if changed:
                labels_changed(session, project, changed)

    def _read_back(self, parcels: Sequence[Parcel]) -> None:
        if numbers := [parcel.slot.number for parcel in parcels if parcel.slot.number]:
            read_back(self.service, self.studio, self.project, numbers)

    def _create(self, parcels: Sequence[Parcel]) -> None:
        if not parcels:
            return
        layout = self.project.layout
        tasks = [import_form(layout, with_extras(layout, parcel.dossier)) for parcel in parcels]
        try:
            numbers = [0] * len(tasks) if self.dry_run else self.studio.import_tasks(self.project.number, tasks)
        except StudioError as error:
            if error.status not in (400, 413):
                raise
            # It takes all or none, so halve until the refused ones stand alone.
            if len(parcels) == 1:
                self.report.failures.append(f"{parcels[0].place}: {error}")
            else:
                self._create(parcels[: len(parcels) // 2])
                self._create(parcels[len(parcels) // 2 :])
            return
        for parcel, number in zip(parcels, numbers, strict=True):
            parcel.slot.number = number
            labels = parcel.dossier.labels
            self.report.tally["documents added"] += 1
            self.report.tally["labels added"] += sum(self.dry_run or one.annotation is not None for one in labels)

    def _annotate(self, parcel: Parcel) -> None:
        """Bring labels to a task that is there, unless their author has worked on it: that may be later work."""
        dossier, number = parcel.dossier, parcel.slot.number
        if not (dossier.annotations and number):
            return
        with self.service.store.session() as session:
            task = tasks_by_number(session, self.project.id, [number]).get(number)
            present = annotations_of(session, [task.id])[task.id] if task else []
        absent = [one for one in dossier.annotations if not any(self._same(dossier, one, held) for held in present)]
        authors = {held.author for held in present}
        layout = self.project.layout
        for one in absent:
            if one.author in authors:
                self.report.remarks.append(
                    f"{parcel.place}: its labels are left out: task {number} has other work by the same person."
                )
            else:
                whole = with_extras(layout, replace(dossier, annotations=[one]))
                add_annotation(self.studio, number, layout, whole, *whole.annotations)
                self.report.tally["labels added"] += sum(label.annotation == one.id for label in dossier.labels)
        if absent:
            self._read_back([parcel])

    def _same(self, dossier: Dossier, submitted: Submitted, held: Annotation) -> bool:
        layout = self.project.layout
        given, there = (
            {(value, one.span) for one in regions if one.control == layout.labelling.name for value in one.values}
            for regions in (submitted_regions(layout, dossier, submitted), held.regions)
        )
        return held.author == submitted.author and given == there

    def _complete(self, session: Session, task: Task, annotations: Sequence[Annotation], dossier: Dossier) -> bool:
        """Restore what only the store holds, and say whether anything was missing."""
        changed = False
        for submitted in dossier.annotations:
            for held in annotations:
                # When a task was opened tells which lateral labels its annotator saw and removed.
                if submitted.opened and held.opened_at is None and self._same(dossier, submitted, held):
                    held.opened_at, held.offered, changed = submitted.opened.timestamp(), submitted.offered, True
        if not (outside := [one for one in dossier.labels if one.annotation is None]):
            return changed
        rows = session.execute(select(BatchLabel, Batch).join(Batch).where(BatchLabel.task_id == task.id)).all()
        taken = {(batch.id, label.start) for label, batch in rows}
        in_force = {(label.start, label.end, batch.label, batch.author) for label, batch in rows if not batch.undone_at}
        for one in outside:
            repeated = one.time is None and (one.start, one.end, one.label, one.author) in in_force
            if not repeated and (one.batch, one.start) not in taken:
                taken.add((one.batch or "", one.start or 0))
                self._add_to_batch(session, task, annotations, one)
                changed = True
        return changed

    def _add_to_batch(self, session: Session, task: Task, annotations: Sequence[Annotation], one: Labelled) -> None:
        if session.get(Batch, one.batch) is None:
            made = one.time.timestamp() if one.time else time.time()
            batch = Batch(id=one.batch, label=one.label, author=one.author, origin=one.origin, created_at=made)
            batch.project_id = self.project.id
            session.add(batch)
            session.flush()
        label = BatchLabel(batch_id=one.batch, task_id=task.id, start=one.start, end=one.end, quote=one.text)
        if not self.project.layout.labelling.spans:
            copies = (held for held in annotations if any(region.batch == one.batch for region in held.regions))
            label.annotation = next((held.number for held in copies), None)
            owe(session, self.project.id, "deliver")
        session.add(label)
        self.report.tally["labels added"] += 1
