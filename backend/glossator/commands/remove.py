"""`glossator remove`."""

from pathlib import Path

import click

from glossator.console import data_dir_option


@click.command()
@click.option("--project", "number", type=int, required=True, metavar="ID", help="Its id in Label Studio.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@data_dir_option
def command(number: int, yes: bool, data_dir: Path) -> None:
    """Remove a project's text, lateral labels and models from Glossator, and disconnect it."""
    from glossator.removal import remove_project
    from glossator.service import Service

    service = Service.open(data_dir)
    project = service.find_project(number)
    if not yes:
        click.echo("Lateral labels that nobody has submitted exist only in Glossator: export them first.")
        click.confirm(f"Remove {project.name} and delete its review project?", abort=True)
    remove_project(service, project)
    click.echo(f"Removed {project.name}. Label Studio still has the project itself.")
