"""`glossator demo`."""

import shutil
from contextlib import suppress
from pathlib import Path

import click
from platformdirs import user_data_path

from glossator.console import stop_on_terminate
from glossator.settings import DEFAULT_PORT


@click.command()
@click.option("--port", default=DEFAULT_PORT, show_default=True, help="Glossator's port.")
@click.option("--studio-port", default=8080, show_default=True, help="Label Studio's port.")
@click.option(
    "--label-studio",
    "program",
    envvar="LABEL_STUDIO_BIN",
    show_envvar=True,
    default="label-studio",
    show_default=True,
    help="The Label Studio program, installed in an environment of its own.",
)
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: user_data_path("glossator-demo"),
    help="Where the demo keeps its work between runs, apart from any real installation.",
)
def command(port: int, studio_port: int, program: str, data_dir: Path) -> None:
    """Start Label Studio and Glossator on this machine, with sample projects ready to try."""
    from glossator.demo.session import run_demo

    found = shutil.which(program)
    if found is None:
        raise click.UsageError(
            f"{program} is not installed. `make demo` installs it; or run `python -m venv studio && studio/bin/pip "
            "install label-studio`, and give --label-studio studio/bin/label-studio."
        )
    stop_on_terminate()
    with suppress(KeyboardInterrupt):
        run_demo(Path(found), data_dir, port, studio_port, click.echo)
    click.echo("Stopped. Run it again to carry on where you left off.")
