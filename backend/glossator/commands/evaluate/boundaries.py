"""`glossator evaluate boundaries`."""

from pathlib import Path

import click

from glossator.commands.split import files_argument
from glossator.console import data_dir_option, print_records, progress_bars


@click.command()
@files_argument
@data_dir_option
def command(files: tuple[Path, ...], data_dir: Path) -> None:
    """Score the sentence splitter beside sentencex and nupunkt.

    Each FILE is JSON: {id: {"text": ..., "annotations": [{"start": ..., "end": ...}]}}. Prints precision,
    recall and F1 on exact spans, after trimming white space, for each file and splitter.
    """
    from glossator.files.boundaries import read_marked_texts
    from glossator_models.evaluation.boundaries import evaluate_boundaries

    for path in files:
        texts = read_marked_texts(path)
        with progress_bars() as progress:
            scores = evaluate_boundaries(texts, progress)
        print_records(
            {
                "file": click.format_filename(path),
                "documents": len(texts),
                "splitter": score.splitter,
                "precision": round(score.precision, 4),
                "recall": round(score.recall, 4),
                "f1": round(score.f1, 4),
            }
            for score in scores
        )
