"""`glossator sync`."""

from pathlib import Path

import click

from glossator.console import data_dir_option, progress_bars


@click.command()
@click.option("--project", "number", type=int, metavar="ID", help="Default: every connected project.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--finish", is_flag=True, help="Submit the documents in which people have labelled every sentence.")
@data_dir_option
def command(number: int | None, dry_run: bool, finish: bool, data_dir: Path) -> None:
    """Reconcile with Label Studio in both directions, and say what changed."""
    from glossator.service import Service
    from glossator.syncing import ProjectGoneError, sync_project
    from glossator.transfer.finishing import finish_documents

    service = Service.open(data_dir)
    connected = service.projects()
    for project in connected if number is None and connected else [service.find_project(number)]:
        with progress_bars() as progress:
            try:
                tally = sync_project(service, project, dry_run=dry_run, progress=progress)
            except ProjectGoneError as error:
                if number is not None:
                    raise
                click.echo(f"{project.number} {error}")
                continue
            if finish:
                tally += finish_documents(service, project, dry_run=dry_run, progress=progress)
        changes = ", ".join(f"{what}: {count:,}" for what, count in sorted(tally.items()))
        click.echo(f"{project.number} {project.name}{' (dry run)' if dry_run else ''}: {changes or 'no change'}")
