"""`glossator evaluate audit`."""

from dataclasses import asdict
from pathlib import Path

import click

from glossator.commands.evaluate.labels import read_benchmark
from glossator.commands.label import corpus_argument
from glossator.console import data_dir_option, print_records, progress_bars
from glossator.encoding import encoder_option


@click.command()
@corpus_argument
@click.option("--flip", type=click.FloatRange(0, 1), default=0.03, show_default=True, help="The share to spoil.")
@click.option("--top", type=click.IntRange(min=1), default=100, show_default=True, help="How many doubts to judge.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Chooses the labels to spoil.")
@encoder_option
@data_dir_option
def command(corpus: Path, flip: float, top: int, seed: int, encoder: str | None, data_dir: Path) -> None:
    """Spoil some labels of CORPUS at random, and count how many the consistency audit puts first.

    The file is not changed. Prints how many labels were "flipped", how many "doubts" the audit raised, how many of
    those it "found" rightly, and among the "top" ones how many were flipped and were given their label back.
    """
    from glossator_models.evaluation.labels_audit import evaluate_audit

    with progress_bars() as progress:
        score = evaluate_audit(read_benchmark(corpus, encoder, data_dir, progress), flip, top, seed, progress)
    print_records([asdict(score)])
