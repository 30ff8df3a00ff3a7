"""`glossator add-judgments`."""

from pathlib import Path

import click

from glossator.console import data_dir_option, progress_bars, project_option


@click.command()
@click.argument("cases", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@project_option
@data_dir_option
def command(cases: Path, number: int | None, data_dir: Path) -> None:
    """Give a revision project published judgments to learn from.

    CASES holds id, facts, view and, optionally, masked. Each becomes a finished task; judgments that the
    project has already are passed over.
    """
    from glossator.drafting.intake import add_judgments
    from glossator.files.cases import read_cases
    from glossator.service import Service

    service = Service.open(data_dir)
    project, judgments = service.find_project(number), read_cases(cases)
    with progress_bars() as progress:
        added = add_judgments(service, project, judgments, progress)
    for case, problem in added.unusable.items():
        click.echo(f"Left out {case}, for without its masked sentence: {problem}", err=True)
    click.echo(f"{project.name}: {added.new:,} judgments added, {added.known:,} there already.")
