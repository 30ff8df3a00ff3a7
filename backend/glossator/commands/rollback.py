"""`glossator rollback`."""

from pathlib import Path

import click

from glossator.console import data_dir_option, project_option


@click.command()
@click.argument("version", type=int)
@project_option
@data_dir_option
def command(version: int, number: int | None, data_dir: Path) -> None:
    """Serve an earlier VERSION of the labeller or reviser; `glossator status` lists them."""
    from glossator.service import Service
    from glossator.store.versions import roll_back

    service = Service.open(data_dir)
    with service.store.writing(service.find_project(number).id) as (session, project):
        roll_back(session, project, version)
    click.echo(f"{project.name} serves version {version} until Start Training is pressed in Label Studio.")
