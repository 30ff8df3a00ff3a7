"""What the audit page and the map page share: a report, renewed if stale, and how its job is doing."""

from collections.abc import Callable
from typing import Any

from flask import request

from glossator.labelling.corpus import Corpus
from glossator.oversight.reports import Report, ask_for_report, load_report
from glossator.server.context import service
from glossator.status import project_status, service_problems


def open_report(corpus: Corpus, kind: str, is_stale: Callable[[Report | None, Corpus], bool]) -> dict[str, Any]:
    """Values for a template. A page that is only watching its job asks for no other."""
    project = corpus.project
    # The job is read first: if it ends meanwhile, the page has its result and merely looks once more.
    with service().store.session() as session:
        jobs = {job.kind: job for job in project_status(session, project).jobs}
        problems = service_problems(session)
    report = load_report(service(), project, kind)
    stale = is_stale(report, corpus)
    asking = stale and kind not in jobs and (report is None or "watching" not in request.args)
    if asking:
        ask_for_report(service(), project, kind)
    busy = asking or kind in jobs
    return {"report": report, "job": jobs.get(kind), "busy": busy, "stale": stale, "problems": problems if busy else []}
