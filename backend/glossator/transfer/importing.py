"""Importing files into a project. The project itself is the record of what is done, so a second run resumes."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import select

from glossator.service import Service
from glossator.store.tables import Project, Task
from glossator.store.tasks import describe_text, tasks_by_number
from glossator.studio.exchange import task_data
from glossator.studio.layout import Kind
from glossator.syncing import sync_project
from glossator.transfer.choices import Choices, Report
from glossator.transfer.dossier import FACTS, Dossier
from glossator.transfer.fitting import Fitter, respaced
from glossator.transfer.sending import Parcel, Sender, Slot
from glossator.transfer.sources import Item, Source, find_sources, read_source
from glossator_models.errors import InputError
from glossator_models.progress import Progress, no_progress
from glossator_models.revision.cases import Case


def import_files(
    service: Service,
    known: Project,
    paths: Sequence[Path],
    choices: Choices,
    report: Report,
    progress: Progress = no_progress,
) -> None:
    """Fills `report` as it goes, so that it holds what was done if Label Studio fails halfway."""
    service.require_studio()
    service.folder(known).mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(service.folder(known) / "import.lock", blocking=False):
            sync_project(service, known, everything=False, progress=progress)
            _Import(service, service.project(known.id), choices, report).run(find_sources(paths, report), progress)
    except Timeout:
        raise InputError(f"Another import into {known.name} is running. Wait for it to end.") from None


class _Import:
    def __init__(self, service: Service, project: Project, choices: Choices, report: Report) -> None:
        self.service, self.project, self.choices, self.report = service, project, choices, report
        layout = self.layout = project.layout
        if layout.kind not in (Kind.SENTENCES, Kind.REVISION):
            raise InputError(f"{project.name} takes no documents. {layout.problem or 'It holds review tasks.'}")
        if layout.labelling.by_url:
            raise InputError(f'{project.name} expects URLs. Take valueType="url" out of its config to import text.')
        self.by_sentence = layout.kind is Kind.SENTENCES and not layout.labelling.spans
        studio = service.require_studio()
        self.fitter = Fitter(layout, studio.people(), studio.me(), choices)
        self.sender = Sender(service, studio, project, report, choices.dry_run)
        self.judgments: list[Case] = []
        self.slots: defaultdict[Hashable, list[Slot]] = defaultdict(list)
        live = select(Task).where(Task.project_id == project.id, Task.digest != "").order_by(Task.number)
        with service.store.session() as session:
            for task in session.scalars(live.execution_options(yield_per=100)):
                self._remember(task, task.number)

    def _identities(self, task: Task) -> tuple[Hashable, Hashable]:
        """What makes two tasks the same: exactly, and with spaces and line endings aside.

        A document is its text, whatever its file is called. A sentence recurs in many documents.
        """
        facts = str(task.data.get(FACTS)) if self.layout.kind is Kind.REVISION else ""
        squeezed = "".join((facts + task.text(self.layout)).split()).encode(errors="replace")
        loose = (sha256(squeezed).digest(), task.title if self.by_sentence else "")
        return (task.digest, loose), loose

    def _remember(self, task: Task, number: int | None) -> Slot:
        slot = Slot(number, task.digest)
        for identity in self._identities(task):
            self.slots[identity].append(slot)
        return slot

    def run(self, sources: Sequence[Source], progress: Progress) -> None:
        total = len(sources)
        for done, source in enumerate(sources):
            try:
                items = read_source(source, self.layout, self.choices, self.report)
            except InputError as error:
                self.report.failures.append(str(error))
                continue
            seen = Counter[Hashable]()
            total = total if len(sources) > 1 else len(items)
            for position, item in enumerate(items):
                progress("importing", done if len(sources) > 1 else position, total)
                try:
                    read = item.read()
                    parcel = None if isinstance(read, Case) else self._parcel(item, read, seen)
                except InputError as error:
                    self.report.failures.append(f"{item.place}: {error}")
                    continue
                if parcel:
                    self.sender.add(parcel)
                elif isinstance(read, Case):
                    self.judgments.append(read)
        self.sender.flush()
        progress("importing", total, total)
        self._add_judgments(progress)

    def _parcel(self, item: Item, read: Dossier, seen: Counter[Hashable]) -> Parcel:
        dossier, unplaced = self.fitter.fit(read)
        task = Task(number=0, data=task_data(self.layout, dossier))
        describe_text(self.project, task)
        if task.problem:
            raise InputError("it holds a file's URL in place of its text." if task.awaits_file else task.problem)
        for one in unplaced:
            what = f'"{" ".join(one.text.split())[:60]}"' if one.text else f"offsets {one.start} to {one.end}"
            self.report.remarks.append(f"{item.place}: a {one.label} label is left out: the text has no {what}.")
        exact, loose = self._identities(task)
        # Tasks with the same text stay apart in an export, as do a document's repeated sentences.
        identity = exact if item.exported else loose
        occurrence = seen[identity] if item.exported or self.by_sentence else 0
        seen[identity] += 1
        slots = self.slots[identity]
        slot = slots[occurrence] if occurrence < len(slots) else self._remember(task, None)
        if slot.digest != task.digest and dossier.labels and not self.choices.dry_run:
            dossier = respaced(dossier, self._stored_text(slot))
        return Parcel(item.place, dossier, slot)

    def _stored_text(self, slot: Slot) -> str:
        if slot.number is None:
            self.sender.flush()
        with self.service.store.session() as session:
            task = tasks_by_number(session, self.project.id, [slot.number or 0]).get(slot.number or 0)
        if task is None or task.digest != slot.digest:
            raise InputError("its copy in the project was refused or has just changed. Run the import again.")
        return task.text(self.layout)

    def _add_judgments(self, progress: Progress) -> None:
        if self.choices.dry_run:
            self.report.tally["judgments read"] += len(self.judgments)
        elif self.judgments:
            from glossator.drafting.intake import add_judgments

            added = add_judgments(self.service, self.project, self.judgments, progress)
            self.report.tally.update({"judgments added": added.new, "judgments there already": added.known})
            self.report.failures += [f"Judgment {name}: {cause}" for name, cause in added.unusable.items()]
