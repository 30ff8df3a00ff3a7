"""Turning documents that people have labelled throughout, outside the editor, into finished annotations."""

from collections import Counter
from uuid import NAMESPACE_URL, uuid5

from sqlalchemy import exists, select

from glossator.labelling.marks import Mark
from glossator.records import Region
from glossator.service import Service
from glossator.store.tables import BatchLabel, Project, Task
from glossator.store.tasks import Tally
from glossator.studio.layout import Kind
from glossator.transfer.gathering import Judged, judged_tasks
from glossator.transfer.sending import read_back
from glossator_models.progress import Progress, no_progress
from glossator_models.wording import has_words


def finish_documents(
    service: Service, known: Project, *, dry_run: bool = False, progress: Progress = no_progress
) -> Tally:
    """Call after a sync. The annotation goes under the name of whoever gave most of the labels."""
    tally, project = Tally(), service.project(known.id)
    # On one-sentence tasks, lateral labels become annotations anyway.
    if project.layout.kind is not Kind.SENTENCES or not project.layout.labelling.spans:
        return tally
    studio, control = service.require_studio(), project.layout.labelling
    with service.store.session() as session:
        open_tasks = select(Task.id).where(Task.project_id == project.id, ~Task.done)
        task_ids = session.scalars(open_tasks.where(exists().where(BatchLabel.task_id == Task.id))).all()
    for judged in judged_tasks(service, project, task_ids, progress, "finishing"):
        number = judged.marked.task.number
        if judged.marked.annotations or not (marks := _throughout(judged)):
            continue
        # Someone may have begun since the sync, and only Label Studio knows of drafts.
        now = studio.tasks(project.number, [number])
        if not now or now[0].has_draft or any(not one.skipped for one in now[0].annotations):
            tally["labelled documents left to whoever is working on them"] += 1
            continue
        tally["documents finished"] += 1
        if not dry_run:
            regions = [
                Region(control.name, (control.label_values[one.label],), one.span, one.quote, one.origin, one.batch)
                for one in marks
            ]
            author = Counter(one.author for one in marks).most_common(1)[0][0]
            once = uuid5(NAMESPACE_URL, f"finished {project.created} {number}")
            studio.create_annotation(number, project.layout, regions, author, str(once))
            read_back(service, studio, project, [number])
    return tally


def _throughout(judged: Judged) -> list[Mark]:
    """The labels that count, unless a sentence lacks one. Paragraph numbers and ruled lines need none."""
    marks = []
    for position, (start, end) in enumerate(judged.sentences):
        verdict = judged.verdicts.get(position)
        if verdict and verdict.mark:
            marks.append(verdict.mark)
        elif verdict or has_words(judged.marked.text[start:end]):
            return []
    return list(dict.fromkeys(marks))
