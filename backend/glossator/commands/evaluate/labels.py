"""`glossator evaluate labels`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from glossator.commands.label import corpus_argument
from glossator.console import data_dir_option, print_records, progress_bars
from glossator.encoding import corpus_encoder, encoder_option
from glossator.plotting import PlotFile
from glossator_models.progress import Progress

if TYPE_CHECKING:
    from glossator_models.evaluation.labels import Benchmark


def read_benchmark(corpus: Path, encoder: str | None, data_dir: Path, progress: Progress) -> "Benchmark":
    from glossator.files.corpus import read_corpus
    from glossator_models.evaluation.labels import Benchmark

    labelled = read_corpus(corpus).corpus
    return Benchmark.from_corpus(labelled, corpus_encoder(labelled.documents, encoder, data_dir, progress), progress)


@click.command()
@corpus_argument
@click.option(
    "--documents",
    type=click.IntRange(min=1),
    multiple=True,
    help="Train on this many documents; repeat it for a curve. Default: an eighth, a fifth, half and all of them.",
)
@click.option(
    "--ordering/--no-ordering",
    default=True,
    show_default=True,
    help="Simulate labelling the documents with the lowest score first, beside a random order.",
)
@click.option("--plot", type=PlotFile(), help="Draw the learning curve in this .png, .svg or .pdf file.")
@encoder_option
@data_dir_option
def command(
    corpus: Path, documents: tuple[int, ...], ordering: bool, plot: Path | None, encoder: str | None, data_dir: Path
) -> None:
    """Score suggested labels beside Label Studio's stock backend and a vote of ten neighbours.

    The labelled documents of CORPUS fall into five folds, by their number in the file. Each fold is labelled by
    models trained on documents drawn from the other four, and the predictions are pooled. Prints a line per
    method and amount of training, then a line per round of the simulation.
    """
    from glossator_models.evaluation.labels import learning_curve
    from glossator_models.evaluation.ordering import simulate_ordering

    with progress_bars() as progress:
        benchmark = read_benchmark(corpus, encoder, data_dir, progress)
        curve = learning_curve(benchmark, documents, progress)
        print_records(
            {"method": point.method, "training_documents": point.documents}
            | asdict(point.figures)
            | {"fold_macro_f1": point.fold_macro_f1}
            for point in curve
        )
        rounds = simulate_ordering(benchmark, progress) if ordering else []
        print_records({"method": "ordering"} | asdict(point) for point in rounds)
    if plot:
        from glossator_models.evaluation.labels_plot import plot_learning_curve

        plot_learning_curve(curve, rounds, plot)
