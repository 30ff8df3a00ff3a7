"""What a revision task opens with, and the answer when a clerk marks a place."""

from collections.abc import Iterable, Sequence

from glossator.drafting import screen
from glossator.drafting.served import served_reviser, withdrawn_cases
from glossator.drafting.submissions import case_facts
from glossator.records import Prediction, Region
from glossator.service import Service
from glossator.store.tables import Project, Task
from glossator_models.errors import InputError


def propose(service: Service, project: Project, task: Task, marked: Sequence[Region] | None) -> Prediction:
    """`marked` is None for a task being opened. The score is the probability that something is missing."""
    facts, draft = case_facts(task), task.text(project.layout)
    position = screen.marked_position(draft, marked or ())
    if marked is not None and position is None:
        return Prediction()
    reviser, version = served_reviser(service, project)
    # The job that forgets them may not have run yet.
    without = withdrawn_cases(service, project, version) if version else set()
    try:
        revision = reviser.revise(facts, draft, position, without=without)
    except InputError as error:
        return _shown(project, screen.unchanged(draft, str(error)), 0.0)
    show = screen.opening if marked is None else screen.answer
    return _shown(project, show(facts, draft, revision), round(revision.missing, 4))


def _shown(project: Project, regions: Iterable[Region], score: float) -> Prediction:
    """A manager may have taken panels or labels out of the template."""
    controls = project.layout.controls
    kept = [
        region
        for region in regions
        if (control := controls.get(region.control))
        and (control.type == "textarea" or region.values[0] in control.label_names)
    ]
    return Prediction(kept, score)
