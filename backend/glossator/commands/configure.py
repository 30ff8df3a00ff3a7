"""`glossator configure`."""

from pathlib import Path
from typing import Any

import click

from glossator.console import data_dir_option, project_option
from glossator.project_options import project_options


@click.command()
@project_option
@project_options
@data_dir_option
def command(number: int | None, data_dir: Path, **options: Any) -> None:
    """Show or change a project's options. A new encoder re-indexes the project; no label is lost."""
    from glossator.service import Service
    from glossator.store.projects import set_options

    service = Service.open(data_dir)
    project = set_options(service.store, service.find_project(number).id, options)
    for name, value in project.options:
        click.echo(f"{name.replace('_', '-')}: {'default' if value is None else value}")
