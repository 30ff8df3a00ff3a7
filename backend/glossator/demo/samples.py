"""The demo's projects, filled with the fictional, model-written samples."""

import time
from importlib.resources import as_file, files

from glossator.connecting import connect
from glossator.service import Service
from glossator.status import project_status
from glossator.store.tables import Project
from glossator.studio.layout import Kind, read_layout
from glossator.studio.templates import make_config
from glossator.transfer.choices import Choices, Report
from glossator.transfer.importing import import_files
from glossator_models.errors import GlossatorError

_LABELS = ("Heading", "Evidence", "Rule", "Citation", "Reasoning", "Finding")
_SAMPLES = (
    ("Deposit appeals (fictional)", "documents", _LABELS, "decisions.jsonl"),
    ("Draft decisions (fictional)", "revision", (), "drafts.jsonl"),
)


def prepare_samples(service: Service, backend_url: str) -> list[Project]:
    """Create the sample projects, or reconnect those of an earlier run, which keep people's work."""
    studio = service.require_studio()
    projects = []
    for title, template, labels, sample in _SAMPLES:
        config = make_config(template, labels)
        earlier = [one for one in service.projects() if one.layout.kind is read_layout(config).kind]
        kept = next((one for one in earlier if service.studio_for(one)), None)
        if kept:
            project = connect(service, studio, backend_url=backend_url, number=kept.number)
        else:
            project = connect(service, studio, backend_url=backend_url, config=config, title=title)
        if not studio.task_stamps(project.number):
            with as_file(files("glossator") / "samples" / sample) as path:
                import_files(service, project, [path], Choices(), Report())
        projects.append(project)
    for project in projects:
        if project.layout.kind is Kind.SENTENCES:
            _await_index(service, project)
    return projects


def _await_index(service: Service, project: Project) -> None:
    while True:
        with service.store.session() as session:
            indexing = [job for job in project_status(session, project).jobs if job.kind == "index"]
        if not indexing:
            return
        if indexing[0].state == "failing":
            raise GlossatorError(f"The samples cannot be indexed. {indexing[0].detail}")
        time.sleep(0.3)
