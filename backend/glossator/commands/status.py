"""`glossator status`."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from glossator.console import data_dir_option

if TYPE_CHECKING:
    from glossator.status import ProjectStatus

_VERSIONS_SHOWN = 8


@click.command()
@click.option("--project", "number", type=int, metavar="ID", help="Default: every project.")
@data_dir_option
def command(number: int | None, data_dir: Path) -> None:
    """Show projects, versions, jobs and failures."""
    from glossator.service import Service
    from glossator.status import project_status, service_problems
    from glossator.store.projects import all_projects, find_project

    with Service.open(data_dir).store.session() as session:
        projects = all_projects(session) if number is None else [find_project(session, number)]
        for problem in service_problems(session):
            click.secho(f"Problem: {problem}", fg="red")
        for project in projects:
            click.echo("\n".join(_lines(project_status(session, project))))
    if not projects:
        click.echo(f"No project yet in {data_dir}. Start `glossator serve`, then run `glossator connect`.")


def _lines(status: "ProjectStatus") -> Iterator[str]:
    project = status.project
    yield click.style(f"Project {project.number}: {project.name} ({project.layout.kind})", bold=True)
    yield f"  {status.tasks:,} tasks, {status.done:,} done, {status.annotations:,} annotations"
    if project.options.encoder:
        yield f"  encoder: {project.options.encoder}"
    for problem in status.problems:
        yield click.style(f"  problem: {problem}", fg="red")
    for position, version in enumerate(status.versions):
        if position < _VERSIONS_SHOWN or version.state in ("serving", "earlier"):
            score = "not scored" if version.score is None else f"held-out score {version.score:.3f}"
            when = f"{datetime.fromtimestamp(version.created_at):%Y-%m-%d %H:%M}"
            facts = f"{version.state}, {when}, {version.examples:,} examples, {score}"
            yield f"  version {version.number}: {facts}. {version.reason}".rstrip()
    for job in status.jobs:
        line = f"  job {job.kind}: {job.state}{': ' if job.detail else ''}{job.detail}"
        yield click.style(line, fg="red") if job.state == "failing" else line
