"""A revision project's progress: what each person decided about the proposals."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from enum import StrEnum

from sqlalchemy import select

from glossator.drafting.screen import Decision
from glossator.records import Origin
from glossator.service import Service
from glossator.store.tables import Annotation, Project


class Outcome(StrEnum):
    ACCEPTED = "Accepted as proposed"
    EDITED = "Edited"
    DISMISSED = "Dismissed"
    COMPLETE = "Nothing proposed or missing"
    IMPORTED = "Imported"


def count_outcomes(service: Service, project: Project) -> Mapping[int | None, Counter[Outcome]]:
    """By author, the busiest first."""

    def count() -> dict[int | None, Counter[Outcome]]:
        people: defaultdict[int | None, Counter[Outcome]] = defaultdict(Counter)
        submitted = select(Annotation).filter_by(project_id=project.id, deleted_at=None, skipped=False)
        with service.store.session() as session:
            for annotation in session.scalars(submitted.execution_options(yield_per=200)):
                people[annotation.author][_outcome(annotation)] += 1
        return dict(sorted(people.items(), key=lambda person: -person[1].total()))

    return service.keep(("outcomes", project.id), project.revision, count)


def _outcome(annotation: Annotation) -> Outcome:
    """By what happened to the text: "Accept" is ticked beforehand, and stays so through an edit."""
    regions = {region.control: region for region in annotation.regions}
    decision, revised = regions.get("decision"), regions.get("revised")
    if annotation.seconds is None and not annotation.assisted:
        return Outcome.IMPORTED
    if decision and Decision.NOTHING in decision.values:
        return Outcome.COMPLETE if decision.origin is Origin.SUGGESTION else Outcome.DISMISSED
    return Outcome.ACCEPTED if revised and revised.origin is Origin.SUGGESTION else Outcome.EDITED
