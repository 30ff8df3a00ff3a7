"""Bringing cases into a revision project: one clerk's draft, or published judgments to learn from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from glossator.drafting.screen import Decision
from glossator.drafting.submissions import FACTS, submitted_cases
from glossator.encoding import model_cache
from glossator.records import Region
from glossator.service import Service
from glossator.store.database import chunks
from glossator.store.tables import Project
from glossator.studio.client import Studio
from glossator.studio.layout import Kind
from glossator.studio.results import write_regions
from glossator.syncing import ProjectGoneError, sync_project
from glossator_models.errors import InputError
from glossator_models.progress import Progress
from glossator_models.revision.cases import Case, check_draft, pair_from_case
from glossator_models.revision.masking import mask_views

_JUDGMENTS_PER_REQUEST = 100


class Added(NamedTuple):
    new: int
    known: int
    unusable: dict[str, str]
    """By id, what is wrong with a judgment once its masked sentence is out."""


def add_draft(service: Service, project: Project, title: str, facts: str, draft: str) -> int:
    """The id of a new task for this case."""
    check_draft(facts, draft)
    data = _data(project, title, facts, draft)
    return _studio(service, project).import_tasks(project.number, [{"data": data}])[0]


def add_judgments(service: Service, project: Project, cases: Sequence[Case], progress: Progress) -> Added:
    """Make each judgment a finished task, with its view as the revised text.

    As tasks they can be read in Label Studio, and deleting one there withdraws it like any other case.
    """
    studio = _studio(service, project)
    sync_project(service, project, progress=progress)
    with service.store.session() as session:
        known = {(case.facts, one.revised) for case in submitted_cases(session, project) for one in case.submissions}
    new = {(case.facts, case.view): case for case in cases if (case.facts, case.view) not in known}
    masked = mask_views(list(new.values()), model_cache(service.settings.data_dir), progress)
    tasks, unusable = [], {}
    for case in masked:
        try:
            check_draft(case.facts, draft := pair_from_case(case).draft)
            tasks.append(_finished_task(project, case, draft))
        except InputError as error:
            unusable[case.id] = str(error)
    for number, batch in enumerate(chunks(tasks, _JUDGMENTS_PER_REQUEST)):
        progress("adding judgments", number * _JUDGMENTS_PER_REQUEST, len(tasks))
        studio.import_tasks(project.number, batch)
    # Imported annotations raise no event.
    sync_project(service, project, progress=progress)
    return Added(len(tasks), len(cases) - len(new), unusable)


def _studio(service: Service, project: Project) -> Studio:
    if project.layout.kind is not Kind.REVISION:
        raise InputError(f"{project.name} is not for revision. `glossator connect --template revision` makes one.")
    service.require_studio()
    if studio := service.studio_for(project):
        return studio
    raise ProjectGoneError(f"Label Studio no longer has {project.name}.")


def _data(project: Project, title: str, facts: str, draft: str) -> dict[str, str]:
    return {"title": title, FACTS: facts, project.layout.labelling.field: draft}


def _finished_task(project: Project, case: Case, draft: str) -> dict[str, Any]:
    regions = [Region("revised", (case.view,)), Region("decision", (Decision.EDIT.value,))]
    result = write_regions(project.layout, [one for one in regions if one.control in project.layout.controls])
    return {"data": _data(project, f"Judgment {case.id}", case.facts, draft), "annotations": [{"result": result}]}
