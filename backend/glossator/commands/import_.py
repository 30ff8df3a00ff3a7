"""`glossator import`."""

from pathlib import Path

import click

from glossator.console import data_dir_option, progress_bars, project_option
from glossator.transfer.choices import FIELDS, Choices, Report


def _pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = {}
    for pair in given:
        left, equals, right = map(str.strip, pair.partition("="))
        if not equals or (option.name == "fields" and not (left in FIELDS and right)):
            known = f", where FIELD is one of {', '.join(FIELDS)}" if option.name == "fields" else ""
            raise click.BadParameter(f"{pair!r} must have the form {option.metavar}{known}.")
        pairs[left] = right
    return pairs


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True, path_type=Path))
@project_option
@click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="FIELD=NAME",
    callback=_pairs,
    help=f"What the files call a field, as in label=role. Fields: {', '.join(FIELDS)}.",
)
@click.option("--columns", default="", metavar="A,B", help="The columns of tables without a header: text,label.")
@click.option(
    "--rename",
    multiple=True,
    metavar="OLD=NEW",
    callback=_pairs,
    help="The project's name for a label in the files. OLD= leaves it out.",
)
@click.option("--no-labels", is_flag=True, help="Take the documents only.")
@click.option("--unfinished", is_flag=True, help="The labels are partial: keep the documents open to annotators.")
@click.option("--as-me", is_flag=True, help="Credit you with work by people who are not in this Label Studio.")
@click.option("--dry-run", is_flag=True, help="Read and check everything, and add nothing.")
@data_dir_option
def command(
    paths: tuple[Path, ...],
    number: int | None,
    fields: dict[str, str],
    columns: str,
    rename: dict[str, str],
    no_labels: bool,
    unfinished: bool,
    as_me: bool,
    dry_run: bool,
    data_dir: Path,
) -> None:
    """Add documents, with their labels if they have any, from files and folders.

    Reads text, Word, PDF, HTML, JSON, JSON Lines, CSV, Excel, and Glossator's and Label Studio's exports. One
    document becomes one task. Nothing is added twice, so run it again to resume.
    """
    from glossator.service import Service
    from glossator.transfer.importing import import_files

    service = Service.open(data_dir)
    project = service.find_project(number)
    header = columns.split(",") if columns else ()
    choices = Choices(fields, header, rename, not no_labels, unfinished, as_me, dry_run)
    report = Report()
    try:
        with progress_bars() as progress:
            import_files(service, project, paths, choices, report, progress)
    except BaseException:
        if +report.tally:
            click.echo(report.text(f"{project.name}, so far (run the same command to resume)"))
        raise
    click.echo(report.text(project.name + (" (dry run)" if dry_run else "")))
    if report.failures:
        raise SystemExit(1)
