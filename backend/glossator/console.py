"""What all commands share: finding them, reporting errors, progress bars and JSON Lines output."""

import json
import os
import pkgutil
import signal
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from platformdirs import user_data_path

from glossator_models.errors import GlossatorError
from glossator_models.progress import Progress

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="GLOSSATOR_DATA_DIR",
    is_eager=True,  # Other options' callbacks use it.
    show_envvar=True,
    default=lambda: user_data_path("glossator"),
    help="Where the store, indexes, models and caches live. Default: your user data folder.",
)

project_option = click.option(
    "--project",
    "number",
    type=int,
    metavar="ID",
    help="The project's id in Label Studio, as in its address. Not needed if only one is connected.",
)


class ModuleGroup(click.Group):
    """A group with one command per module of a package, imported only when asked for."""

    def __init__(self, package: str, **options: Any) -> None:
        super().__init__(**options)
        self.package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(import_module(self.package).__path__)
        # The trailing underscore lets `import_` be a module.
        return sorted(module.name.rstrip("_").replace("_", "-") for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name.replace("-", "_")
        command: click.Command = import_module(f"{self.package}.{module}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GlossatorError as error:
            raise click.ClickException(str(error)) from error


def use_one_matrix_thread() -> None:
    """Before NumPy is imported. Its idle threads spin, and take the processors from other requests and jobs."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def stop_on_terminate() -> None:
    """Make SIGTERM and a closed terminal do what Ctrl-C does, so that child processes are stopped in order."""
    under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    for number in (signal.SIGINT, signal.SIGTERM, *(() if under_nohup else (signal.SIGHUP,))):
        signal.signal(number, signal.default_int_handler)


def print_records(records: Iterable[Mapping[str, Any]]) -> None:
    """Write JSON Lines to standard output, in UTF-8 whatever the terminal's encoding."""
    sys.stdout.flush()
    for record in records:
        sys.stdout.buffer.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")
    sys.stdout.buffer.flush()


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A `Progress` that draws one bar per stage on standard error, once the stage has taken a second."""
    from tqdm import tqdm

    bars: dict[str, Any] = {}

    def report(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            close()
            bars[stage] = tqdm(desc=stage, delay=1, mininterval=0.2 if sys.stderr.isatty() else 5)
        bars[stage].total = total
        bars[stage].update(done - bars[stage].n)

    def close() -> None:
        while bars:
            bars.popitem()[1].close()

    try:
        yield report
    finally:
        close()
