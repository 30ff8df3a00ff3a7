"""`glossator train-reviser`."""

from pathlib import Path

import click

from glossator.console import data_dir_option, progress_bars


@click.command()
@click.argument("cases", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the reviser. It holds the cases' text, so keep it as private as they are.",
)
@data_dir_option
def command(cases: Path, out: Path, data_dir: Path) -> None:
    """Train a reviser on published judgments.

    CASES has `id`, `facts`, `view` and, optionally, `masked`; a case without it is masked as `drafts` would.
    If training is stopped, the same command goes on from its checkpoint.
    """
    from glossator.encoding import model_cache
    from glossator.files.cases import read_cases
    from glossator_models.revision.cases import pair_from_case
    from glossator_models.revision.reviser import train_reviser

    read = read_cases(cases)
    with progress_bars() as progress:
        if any(case.masked is None for case in read):
            from glossator_models.revision.masking import mask_views

            read = mask_views(read, model_cache(data_dir), progress)
        reviser = train_reviser([pair_from_case(case) for case in read], out, progress)
    learnt = len(reviser.precedents)
    click.echo(f"Saved a reviser of {learnt:,} cases in {out}.", err=True)
    if learnt < len(read):
        click.echo(f"Left out {len(read) - learnt:,} with no facts, or a view of one sentence.", err=True)
