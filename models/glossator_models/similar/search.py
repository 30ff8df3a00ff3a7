"""Searching: every allowed row is scored where they are few, and a shortlist where they are many."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from glossator_models.documents import Document, EncodedDocument, Vectors
from glossator_models.encoders import Encoder
from glossator_models.errors import InputError
from glossator_models.index import SentenceIndex
from glossator_models.index.nearest import best_places
from glossator_models.index.segment import FOREST_ROWS
from glossator_models.index.texts import Mask, Rows, copy_numbers
from glossator_models.progress import Progress, no_progress
from glossator_models.similar.candidates import Phrase, estimates, shortlist
from glossator_models.similar.profiles import Profiles
from glossator_models.similar.scoring import FREE_TEXT, IN_A_DOCUMENT, Queries, Sentences, Weights, merits, scores
from glossator_models.wording import wording_matrix

_FEW_ROWS = 1_500
_BATCH_CELLS = 1_000_000
_FEEDBACK = 5


class Neighbour(NamedTuple):
    """`score` is from 0 to 1, and 1 only for an identical sentence."""

    row: int
    score: float


def similar_sentences(
    index: SentenceIndex,
    query: int | EncodedDocument,
    top: int = 20,
    *,
    allowed: Mask | None = None,
    containing: str = "",
    beliefs: Vectors | None = None,
    distinct: bool = False,
    exhaustive: bool = False,
) -> list[Neighbour]:
    """The `top` live rows most like a row, or like one sentence of free text, best first.

    A query's own row is left out. `beliefs` holds each row's label probabilities. `containing` ignores case
    and spacing. `distinct` keeps one row for each text. `exhaustive` scores every row, however slow that is.
    """
    allowed = index.live.copy() if allowed is None else allowed & index.live
    if not isinstance(query, EncodedDocument):
        allowed[query] = False
    phrase = Phrase(index, containing)
    phrase.narrow(allowed)
    if top <= 0 or not allowed.any():
        return []
    search = _Search(index, min(top, index.size), phrase, distinct, exhaustive)
    if not isinstance(query, EncodedDocument):
        seed = Queries.from_rows(index, np.array([query]), beliefs)
        return search.run(seed, allowed[None], IN_A_DOCUMENT)[0]
    if query.vectors.shape != (1, index.dimensions):
        raise InputError(f"A query is one sentence, encoded by {index.encoder} as the index was.")
    seed = Queries.from_text(index, query)
    found = search.run(seed, allowed[None], FREE_TEXT)[0]
    if beliefs is None or not found:
        return found
    # Free text has no beliefs of its own, so it borrows those of its best matches.
    seed = replace(seed, beliefs=beliefs[[row for row, _ in found[:_FEEDBACK]]].mean(axis=0)[None], row_beliefs=beliefs)
    return search.run(seed, allowed[None], FREE_TEXT)[0]


def similar_to_each(
    index: SentenceIndex,
    rows: Rows,
    top: int = 20,
    *,
    other_documents: bool = False,
    allowed: Mask | None = None,
    beliefs: Vectors | None = None,
    progress: Progress = no_progress,
) -> Iterator[list[Neighbour]]:
    """What `similar_sentences` gives for each of `rows`, many times as fast."""
    search = _Search(index, min(top, index.size), Phrase(index, ""), distinct=False, exhaustive=False)
    done = 0
    for batch, masks in query_masks(index, rows, allowed, other_documents):
        queries = Queries.from_rows(index, batch, beliefs)
        yield from search.run(queries, masks, IN_A_DOCUMENT)
        progress("Searching", done := done + len(batch), len(rows))


def query_masks(
    index: SentenceIndex, rows: Rows, allowed: Mask | None, other_documents: bool
) -> Iterator[tuple[Rows, Mask]]:
    """Batches of `rows`, and for each row a mask of those that may be its neighbours."""
    step = min(max(_BATCH_CELLS // max(index.size, 1), 16), 256)
    for start in range(0, len(rows), step):
        batch = rows[start : start + step]
        masks = np.tile(index.live if allowed is None else index.live & allowed, (len(batch), 1))
        barred = index.document_bounds(batch) if other_documents else (batch, batch + 1)
        for mask, first, stop in zip(masks, *barred, strict=True):
            mask[first:stop] = False
        yield batch, masks


def encode_query(text: str, encoder: Encoder) -> EncodedDocument:
    """Free text as a query for `similar_sentences`."""
    return EncodedDocument(Document("", [text]), encoder.encode([text]), wording_matrix([text]))


def prepare_search(index: SentenceIndex) -> None:
    """Do now what the first search of this snapshot would have to: seconds, for a large index just opened."""
    if index.live.any():
        Profiles.of(index)


@dataclass(frozen=True)
class _Search:
    index: SentenceIndex
    top: int
    phrase: Phrase
    distinct: bool
    exhaustive: bool

    def run(self, queries: Queries, allowed: Mask, weights: Weights) -> list[list[Neighbour]]:
        """`allowed` has a mask for each query."""
        index = self.index
        weights = weights.suited_to(index)
        anywhere = allowed.any(axis=0)
        count = np.count_nonzero(anywhere)
        if count <= _FEW_ROWS or self.exhaustive:
            rows = np.flatnonzero(anywhere)
            rows = rows[self.phrase.holds(rows)]
            pieces = [
                merits(queries, Sentences.from_rows(index, block), weights)
                for block in np.array_split(rows, 1 + len(rows) // _FEW_ROWS)
            ]
            return self._lists(np.hstack(pieces), rows, allowed)
        if index.size < FOREST_ROWS:
            candidates = index.derived(_every_row)
            return self._lists(merits(queries, candidates, weights), candidates.rows, allowed)
        lists = []
        copies = 1 if self.distinct else self.top
        for number, estimated in enumerate(estimates(index, queries, weights)):
            query, mask = queries.only(number), allowed[number]
            rows = shortlist(index, query, estimated, mask, self.phrase, self.top, copies)
            merit = merits(query, Sentences.from_rows(index, rows), weights)
            lists += self._lists(merit, rows, mask[None])
        return lists

    def _lists(self, merit: Vectors, rows: Rows, allowed: Mask) -> list[list[Neighbour]]:
        merit[~(allowed if len(rows) == self.index.size else allowed[:, rows])] = -np.inf
        lists = []
        for values, places in zip(merit, best_places(merit, len(rows) if self.distinct else self.top), strict=True):
            if self.distinct:
                places = places[copy_numbers(self.index.digests(rows[places])) == 0][: self.top]
            places = places[np.isfinite(values[places])]
            lists.append(list(map(Neighbour, rows[places].tolist(), scores(values[places]))))
        return lists


def _every_row(index: SentenceIndex, earlier: Sentences | None) -> Sentences:
    return Sentences.from_rows(index, np.arange(index.size))
