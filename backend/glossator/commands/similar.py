"""`glossator similar`."""

from pathlib import Path

import click

from glossator.commands.label import corpus_argument
from glossator.console import data_dir_option, print_records, progress_bars
from glossator.encoding import corpus_encoder, encoder_option


@click.command()
@corpus_argument
@click.option("--query", metavar="TEXT", help="List the sentences most like this text, one a line.")
@click.option("--all", "every_row", is_flag=True, help="List the neighbours of every row, one row a line.")
@click.option("--top", type=click.IntRange(min=1), default=20, show_default=True, help="The length of a list.")
@click.option("--other-docs", is_flag=True, help="With --all, leave out each row's own document.")
@encoder_option
@data_dir_option
def command(
    corpus: Path,
    query: str | None,
    every_row: bool,
    top: int,
    other_docs: bool,
    encoder: str | None,
    data_dir: Path,
) -> None:
    """Find similar sentences in CORPUS, best first.

    CORPUS has one sentence a line, in document order: {"doc", "text"}, with "label" where it is known. The
    order learns from those labels. Rows count from 0, and a score of 1 means an identical sentence.
    """
    if every_row == (query is not None):
        raise click.UsageError("Give either --query TEXT or --all.")
    if query is not None and not query.strip():
        raise click.UsageError("--query is empty. Give a sentence or some words to look for.")

    import numpy as np

    from glossator.files.corpus import read_corpus
    from glossator_models.index import SentenceIndex
    from glossator_models.labels import Labels
    from glossator_models.similar import encode_query, similar_sentences, similar_to_each
    from glossator_models.similar.corpus import learn_beliefs

    file = read_corpus(corpus)
    if not file.records:
        return
    with progress_bars() as progress:
        model = corpus_encoder(file.corpus.documents, encoder, data_dir, progress)
        index = SentenceIndex.from_documents(file.corpus.documents, model, progress)
        beliefs = learn_beliefs(index, Labels.from_names(file.corpus.labels), progress)
        if query is not None:
            found = similar_sentences(index, encode_query(query, model), top, beliefs=beliefs)
            print_records(
                {**file.records[file.order[row]], "row": file.order[row], "score": score} for row, score in found
            )
            return
        lists = similar_to_each(
            index, np.argsort(file.order), top, other_documents=other_docs, beliefs=beliefs, progress=progress
        )
        print_records(
            {"row": number, "neighbours": [{"row": file.order[row], "score": score} for row, score in found]}
            for number, found in enumerate(lists)
        )
