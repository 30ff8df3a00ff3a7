"""The one search behind the labelling screen's probe, review tasks and the lateral page."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glossator.labelling.corpus import Corpus, Entry
from glossator.lateral.batches import Sentence
from glossator_models.documents import EncodedDocument
from glossator_models.labels import UNLABELLED
from glossator_models.similar import similar_sentences


@dataclass(frozen=True)
class Hit:
    """One wording. `row` is its best-ranked occurrence, and `copies` are all that pass the filters, `row` first."""

    row: int
    score: float
    copies: NDArray[np.int64]


def searchable(corpus: Corpus, *, within: Entry | None = None, unlabelled: bool = False) -> NDArray[np.bool_]:
    """A new mask of the rows that may be shown, of one document or all."""
    allowed = corpus.visible & (corpus.labels.codes == UNLABELLED) if unlabelled else corpus.visible.copy()
    if within:
        rows = corpus.rows(within)
        allowed[: rows.start] = allowed[rows.stop :] = False
    return allowed


def find_similar(
    corpus: Corpus,
    seed: int | EncodedDocument,
    top: int = 20,
    *,
    within: Entry | None = None,
    unlabelled: bool = False,
    containing: str = "",
    cutoff: float = 0.0,
    allowed: NDArray[np.bool_] | None = None,
) -> list[Hit]:
    """The `top` wordings most like the row `seed`, or free text, best first.

    The seed's own row is left out, so its other copies come first. `allowed` narrows the rows further.
    """
    mask = searchable(corpus, within=within, unlabelled=unlabelled)
    if allowed is not None:
        mask &= allowed
    if not isinstance(seed, EncodedDocument):
        mask[seed] = False
    found = similar_sentences(
        corpus.index, seed, top, allowed=mask, containing=containing, beliefs=corpus.beliefs, distinct=True
    )
    found = [neighbour for neighbour in found if neighbour.score >= cutoff]
    if not found:
        return []
    digests = corpus.index.digests([neighbour.row for neighbour in found])
    rows = corpus.index.rows_with(digests)
    rows = rows[mask[rows]]
    wordings = corpus.index.digests(rows)
    return [
        Hit(row, score, np.append(row, rows[(wordings == digest) & (rows != row)]))
        for (row, score), digest in zip(found, digests, strict=True)
    ]


def sentence_at(corpus: Corpus, row: int) -> Sentence:
    """A visible row, named in a way that outlives this snapshot."""
    return Sentence(corpus.entry_at(row).id, corpus.index.span(row), corpus.index.text(row))


def context_rows(corpus: Corpus, row: int, reach: int = 1) -> tuple[range, range]:
    """The rows of up to `reach` sentences before `row` in its document, and after it."""
    rows = corpus.rows(corpus.entry_at(row))
    return range(max(rows.start, row - reach), row), range(row + 1, min(rows.stop, row + reach + 1))
