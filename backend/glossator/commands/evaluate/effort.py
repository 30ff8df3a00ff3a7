"""`glossator evaluate effort`."""

from dataclasses import asdict
from math import isfinite
from pathlib import Path

import click

from glossator.console import data_dir_option, print_records, progress_bars
from glossator.encoding import corpus_encoder, encoder_option

_ACTIONS = ("word", "label", "click", "row", "skip", "task")


@click.command()
@click.argument("corpus", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option(
    "--cost",
    "costs",
    type=(click.Choice(_ACTIONS), click.FloatRange(0, 3600)),
    multiple=True,
    metavar="ACTION SECONDS",
    help="Change one cost, such as `--cost label 5`; repeat it for more.",
)
@click.option(
    "--precision",
    type=click.FloatRange(0, 1),
    default=0.8,
    show_default=True,
    help="The share of suggestions and ticks that should be right.",
)
@encoder_option
@data_dir_option
def command(
    corpus: Path, costs: tuple[tuple[str, float], ...], precision: float, encoder: str | None, data_dir: Path
) -> None:
    """Simulate labelling CORPUS from nothing: by hand, with suggestions, and laterally.

    The lateral annotator does review tasks for as long as they beat labelling by hand, then finishes the documents
    with suggestions. Prints a line per method: the hours taken, and how right the rows and ticks were.

    \b
    The costs, in seconds:
    word   0.25  reading a word, in a document or a row
    label  3     labelling a sentence in a document, or correcting a suggestion
    click  1     changing a tick, or a review task's label
    row    1     taking in a row's context, besides reading it
    skip   0.3   passing a sentence whose label is confirmed
    task   5     opening and submitting a document or a review task
    """
    if not all(isfinite(seconds) for _, seconds in costs):
        raise click.UsageError("--cost needs a number of seconds.")

    from glossator.files.corpus import read_corpus
    from glossator_models.evaluation.effort import Costs, simulate

    labelled = read_corpus(corpus).corpus
    chosen = Costs(**dict(costs))
    with progress_bars() as progress:
        model = corpus_encoder(labelled.documents, encoder, data_dir, progress)
        for effort in simulate(labelled, model, chosen, precision, progress):
            print_records([{**asdict(effort), "costs": asdict(chosen)}])
