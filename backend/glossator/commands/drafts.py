"""`glossator drafts`."""

from dataclasses import replace
from pathlib import Path

import click

from glossator.console import data_dir_option, print_records, progress_bars
from glossator.encoding import model_cache


@click.command()
@click.argument("cases", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--again", is_flag=True, help='Choose anew for cases that have "masked" already.')
@click.option("--all-pairs", is_flag=True, help="Also score sentences that share little wording. Half as fast.")
@data_dir_option
def command(cases: Path, again: bool, all_pairs: bool, data_dir: Path) -> None:
    """Mark the sentence to take out of each published view, which leaves a draft to train on.

    CASES holds "id", "facts" and "view". Each case is printed again with "masked": the start and end of the
    view's sentence that has the top BERTScore F1 against any sentence of the facts.
    """
    from glossator.files.cases import cases_in, read_case_file
    from glossator_models.revision.masking import iter_masked

    file = read_case_file(cases)
    if again:
        file = replace(file, records=[{**record, "masked": None} for record in file.records])
    with progress_bars() as progress:
        masked = iter_masked(cases_in(file), model_cache(data_dir), progress, all_pairs=all_pairs)
        # Printed one by one, so that an interrupted run keeps its results.
        for record, case in zip(file.records, masked, strict=True):
            print_records([{**record, "masked": case.masked}])
