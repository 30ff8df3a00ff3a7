"""`glossator backup`."""

from pathlib import Path

import click

from glossator.console import data_dir_option, progress_bars


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_dir_option
def command(file: Path, data_dir: Path) -> None:
    """Write the store and the credentials to FILE, a zip. The server may keep running."""
    from glossator.backups import back_up
    from glossator.service import Service

    if not file.resolve().parent.is_dir():
        raise click.BadParameter(f"The folder {file.parent} does not exist.", param_hint="FILE")
    service = Service.open(data_dir)
    with progress_bars() as progress:
        back_up(service, file.resolve(), progress)
    click.echo(f"Wrote {file}. It holds documents' text and credentials. Back up Label Studio's own data too.")
