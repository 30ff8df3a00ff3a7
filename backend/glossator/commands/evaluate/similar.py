"""`glossator evaluate similar`."""

from dataclasses import asdict
from pathlib import Path

import click

from glossator.commands.label import corpus_argument
from glossator.console import data_dir_option, print_records, progress_bars
from glossator.encoding import corpus_encoder, encoder_option
from glossator.plotting import PlotFile


@click.command()
@corpus_argument
@click.option(
    "--compare",
    metavar="MODEL",
    multiple=True,
    help="Also rank by the plain cosine of this sentence-transformers model; repeat it for more.",
)
@click.option(
    "--plot",
    type=PlotFile(),
    help="Draw each method's first two principal components in this .png, .svg or .pdf file.",
)
@click.option(
    "--queries",
    type=click.IntRange(min=1),
    default=10_000,
    show_default=True,
    help="In a larger corpus, this many sentences are drawn as queries.",
)
@click.option(
    "--half",
    type=click.Choice(["even", "odd"]),
    help="Take the queries only from the documents with such numbers, counting from 0.",
)
@encoder_option
@data_dir_option
def command(
    corpus: Path,
    compare: tuple[str, ...],
    plot: Path | None,
    queries: int,
    half: str | None,
    encoder: str | None,
    data_dir: Path,
) -> None:
    """Score the lists of similar sentences beside random order, TF-IDF and plain encoders.

    Each labelled sentence of CORPUS is a query in turn. Prints a line per method and setting: the share of the 20
    nearest that have the query's label, overall and per label, and the mean and longest unbroken chain of it.

    \b
    own-document           neighbours come from anywhere, as in the paper
    other-documents        the query's document is left out
    with-labels            also, every fifth document is labelled, and the others give the queries
    with-labels-unlabelled also, the labelled documents are left out of the lists
    """
    from glossator.files.corpus import read_corpus
    from glossator_models.evaluation.similar import Trial
    from glossator_models.evaluation.similar_methods import methods

    labelled = read_corpus(corpus).corpus
    trial = Trial(labelled, queries, None if half is None else int(half == "odd"))
    with progress_bars() as progress:
        default, *others = (
            corpus_encoder(labelled.documents, name, data_dir, progress) for name in (encoder, *compare)
        )
        compared = methods(labelled.documents, default, others, progress)
        for method in compared:
            print_records(map(asdict, trial.score(method, progress)))
    if plot:
        from glossator_models.evaluation.similar_plot import plot_components

        plot_components(compared, trial.labels, plot)
