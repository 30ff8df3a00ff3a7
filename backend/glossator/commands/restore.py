"""`glossator restore`."""

from pathlib import Path

import click

from glossator.console import data_dir_option, progress_bars


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_dir_option
def command(file: Path, data_dir: Path) -> None:
    """Fill an empty installation from a backup FILE, before starting its server."""
    from glossator.backups import restore
    from glossator.service import Service

    with progress_bars() as progress:
        restore(Service.open(data_dir), file, progress)
    click.echo("Restored. `glossator serve` now builds the indexes and models again; `glossator status` shows how far.")
