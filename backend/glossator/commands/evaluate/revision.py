"""`glossator evaluate revision`."""

from dataclasses import replace
from pathlib import Path

import click

from glossator.console import data_dir_option, print_records, progress_bars
from glossator.encoding import model_cache

SYSTEMS = ("first-fact", "nearest-case", "consensus", "paper", "untrained", "default")
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("training", type=FILE)
@click.argument("test", type=FILE)
@click.option(
    "--system",
    "systems",
    type=click.Choice(SYSTEMS),
    multiple=True,
    default=SYSTEMS,
    help="A system to score; repeat it for more. Default: all.",
)
@click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The default reviser, from `glossator train-reviser TRAINING`. Default: train it now.",
)
@click.option("--epochs", type=click.IntRange(min=1), help="Epochs for the paper's model. Default: 14.")
@click.option(
    "--word-vectors",
    type=FILE,
    help="300-dimensional word2vec vectors for the paper's model. Default: train them on TRAINING.",
)
@click.option("--bertscore/--no-bertscore", default=True, help="BERTScore needs a BERT model, and is slow.")
@data_dir_option
def command(
    training: Path,
    test: Path,
    systems: tuple[str, ...],
    model: Path | None,
    epochs: int | None,
    word_vectors: Path | None,
    bertscore: bool,
    data_dir: Path,
) -> None:
    """Score the default reviser beside the paper's model and simple baselines.

    TRAINING and TEST hold cases: id, facts, view and, optionally, masked. Prints a line per setting and
    system: ROUGE, BLEU and BERTScore against the removed sentence, and the share of outputs with a foreign
    number; without the position (LSw/oP), also how often the gap is found and the AUC of "something is missing".

    The paper's model is slow to train on a CPU. Trained models are kept in the data folder, and an
    interrupted run goes on where it stopped.
    """
    from glossator.files.cases import read_cases
    from glossator_models.evaluation.revision import RevisionTable
    from glossator_models.revision.cases import pair_from_case
    from glossator_models.revision.masking import mask_views
    from glossator_models.revision.reviser import Reviser
    from glossator_models.revision.seq2seq import PAPER

    encoders = model_cache(data_dir)
    files = [read_cases(path) for path in (training, test)]
    reviser = Reviser.load(model) if model else None
    with progress_bars() as progress:
        known, unseen = ([*map(pair_from_case, mask_views(cases, encoders, progress))] for cases in files)
        table = RevisionTable(
            known,
            unseen,
            data_dir / "evaluation" / "revision",
            encoders=encoders if bertscore else None,
            reviser=reviser,
            preset=replace(PAPER, epochs=epochs or PAPER.epochs),
            word_vectors=word_vectors,
            progress=progress,
        )
        rows = table.rows(systems)
    print_records(rows)
