"""`glossator label`."""

from pathlib import Path

import click

from glossator.console import data_dir_option, print_records, progress_bars
from glossator.encoding import corpus_encoder, encoder_option

corpus_argument = click.argument(
    "corpus", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
)


@click.command()
@corpus_argument
@encoder_option
@data_dir_option
def command(corpus: Path, encoder: str | None, data_dir: Path) -> None:
    """Label the sentences of CORPUS that have no label, learning from those that have one.

    CORPUS has one sentence a line, in document order: {"doc", "text"}, with "label" where it is known. Each row is
    printed again. One that had no label gains the best "label" and its "score", the chance that it is right.
    """
    from glossator.files.corpus import read_corpus
    from glossator_models.labeller import label_corpus

    file = read_corpus(corpus)
    with progress_bars() as progress:
        model = corpus_encoder(file.corpus.documents, encoder, data_dir, progress)
        suggestions = label_corpus(file.corpus, model, progress)
    records = list(file.records)
    for row, given, suggestion in zip(file.order, file.corpus.labels, suggestions, strict=True):
        if given is None:
            records[row] = {**records[row], "label": suggestion.label, "score": round(suggestion.score, 4)}
    print_records(records)
