"""Make English revision cases from a labelled corpus: evidence as the facts, reasoning and findings as the view.

python scripts/bva_cases.py CORPUS --part train | glossator drafts - > train.jsonl

The default labels are those of the Board of Veterans' Appeals corpus. Every second document is a test case.
"""

from collections.abc import Iterator
from pathlib import Path

import click

from glossator.console import print_records
from glossator.files.corpus import read_corpus
from glossator_models.errors import GlossatorError

PARTS = {"all": slice(None), "train": slice(0, None, 2), "test": slice(1, None, 2)}


def cases(corpus: Path, facts: tuple[str, ...], view: tuple[str, ...]) -> Iterator[dict[str, str]]:
    """A case for each document that has facts, and a view long enough to leave a draft."""
    labelled = read_corpus(corpus).corpus
    labels = iter(labelled.labels)
    for document in labelled.documents:
        rows = [(" ".join(sentence.split()), next(labels)) for sentence in document.sentences]
        stated, reasoned = ([text for text, label in rows if label in wanted] for wanted in (facts, view))
        if stated and len(reasoned) > 1:
            yield {"id": document.key, "facts": " ".join(stated), "view": " ".join(reasoned)}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--facts", multiple=True, default=["EvidenceSentence"], help="A label of the facts' sentences.")
@click.option("--view", multiple=True, default=["ReasoningSentence", "FindingSentence"], help="One of the view's.")
@click.option("--part", type=click.Choice(list(PARTS)), default="all")
def main(corpus: Path, facts: tuple[str, ...], view: tuple[str, ...], part: str) -> None:
    try:
        found = list(cases(corpus, facts, view))
    except GlossatorError as error:
        raise click.ClickException(str(error)) from error
    if not found:
        raise click.ClickException(f"No document has sentences labelled {facts} and {view}. Set --facts and --view.")
    print_records(found[PARTS[part]])


if __name__ == "__main__":
    main()
