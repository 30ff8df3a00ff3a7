"""`glossator export`."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

import click

from glossator.console import data_dir_option, progress_bars, project_option
from glossator_models.errors import InputError

_BY_SUFFIX = {".jsonl": "jsonl", ".csv": "csv", ".json": "label-studio"}


@contextmanager
def _output(path: Path | None) -> Iterator[TextIO]:
    """A file appears only when it is whole, so a failed export leaves the last one in place."""
    if path is None:
        out = io.TextIOWrapper(sys.stdout.buffer, "utf-8", "replace", newline="")
        try:
            yield out
        finally:
            out.detach()
        return
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file. Leave out --out to write to standard output.")
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".export") as folder:
            with (part := Path(folder, "part")).open("w", encoding="utf-8", errors="replace", newline="") as file:
                yield file
            if path.exists():
                part.chmod(path.stat().st_mode)
            part.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


@click.command()
@project_option
@click.option("--out", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Default: standard output.")
@click.option(
    "--format",
    "form",
    type=click.Choice([*_BY_SUFFIX.values(), "corpus"]),
    help="Default: by the suffix of --out, else jsonl. A corpus is what `label` and `evaluate` read.",
)
@click.option("--guesses", is_flag=True, help="Add the model's guess, marked and scored, where no person has labelled.")
@data_dir_option
def command(number: int | None, out: Path | None, form: str | None, guesses: bool, data_dir: Path) -> None:
    """Write out a project's documents and labels, with offsets, authors and origins."""
    from glossator.service import Service
    from glossator.transfer.exporting import export_project

    form = form or (_BY_SUFFIX.get(out.suffix.lower()) if out else "jsonl")
    if form is None:
        raise click.UsageError(f"Give --format, or end --out with one of {', '.join(_BY_SUFFIX)}.")
    service = Service.open(data_dir)
    project = service.find_project(number)
    with _output(out and out.resolve()) as stream, progress_bars() as progress:
        report = export_project(service, project, stream, form, guesses=guesses, progress=progress)
    click.echo(report.text(project.name), err=True)
