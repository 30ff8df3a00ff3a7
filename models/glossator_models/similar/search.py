"""Searching: every allowed row is scored where they are few, and a shortlist where they are many."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from glossator_models.documents import EncodedDocument, Vectors
from glossator_models.errors import InputError
from glossator_models.index import SentenceIndex
from glossator_models.index.nearest import best_places
from glossator_models.index.segment import FOREST_ROWS
from glossator_models.index.texts import Mask, Rows, copy_numbers
from glossator_models.progress import Progress, no_progress
from glossator_models.similar.candidates import Phrase, estimates, shortlist
from glossator_models.similar.profiles import Profiles
from glossator_models.similar.scoring import FREE_TEXT, IN_A_DOCUMENT, Sentences, Weights, merits

_FEW_ROWS = 3_000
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

    A query's own row is left out. `beliefs` holds each row's label probabilities. `containing` ignores case and
    spacing. `distinct` keeps one row for each text. `exhaustive` scores every row, however long that takes.
    """
    allowed = index.live.copy() if allowed is None else allowed & index.live
    if not isinstance(query, EncodedDocument):
        vector = index.vectors([query])
        allowed[query] = False
    phrase = Phrase(index, containing)
    phrase.narrow(allowed)
    if top <= 0 or not allowed.any():
        return []
    search = _Search(index, top, phrase, beliefs, distinct, exhaustive)
    if not isinstance(query, EncodedDocument):
        seed = Sentences.from_rows(index, np.array([query])).believing(beliefs)
        return search.run(seed, vector, allowed[None], IN_A_DOCUMENT)[0]
    if query.vectors.shape != (1, index.dimensions):
        raise InputError(f"A query is one sentence, encoded by {index.encoder} as the index was.")
    seed = Sentences.from_text(index, query)
    found = search.run(seed, query.vectors, allowed[None], FREE_TEXT)[0]
    if beliefs is None or not found:
        return found
    # Free text has no beliefs of its own, so it borrows those of its best matches.
    seed = replace(seed, beliefs=beliefs[[row for row, _ in found[:_FEEDBACK]]].mean(0, np.float32)[None])
    return search.run(seed, query.vectors, allowed[None], FREE_TEXT)[0]


def similar_to_each(
    index: SentenceIndex,
    rows: Rows,
    top: int = 20,
    *,
    other_documents: bool = False,
    beliefs: Vectors | None = None,
    progress: Progress = no_progress,
) -> Iterator[list[Neighbour]]:
    """What `similar_sentences` gives for each of `rows`, many times as fast."""
    search = _Search(index, top, Phrase(index, ""), beliefs, distinct=False, exhaustive=False)
    step = min(max(_BATCH_CELLS // max(index.size, 1), 16), 256)
    for start in range(0, len(rows), step):
        batch = rows[start : start + step]
        allowed = np.tile(index.live, (len(batch), 1))
        barred = index.document_bounds(batch) if other_documents else (batch, batch + 1)
        for mask, first, stop in zip(allowed, *barred, strict=True):
            mask[first:stop] = False
        queries = Sentences.from_rows(index, batch).believing(beliefs)
        yield from search.run(queries, index.vectors(batch), allowed, IN_A_DOCUMENT)
        progress("Searching", start + len(batch), len(rows))


def prepare_search(index: SentenceIndex) -> None:
    """Do now what the first search of this snapshot would have to: seconds, for a large index just opened."""
    if index.live.any():
        Profiles.of(index)


@dataclass(frozen=True)
class _Search:
    index: SentenceIndex
    top: int
    phrase: Phrase
    beliefs: Vectors | None
    distinct: bool
    exhaustive: bool

    def run(
        self, queries: Sentences, vectors: Vectors, allowed: Mask, weights: Weights
    ) -> list[list[Neighbour]]:
        """`vectors` are the queries' own, and `allowed` has a mask for each query."""
        index = self.index
        weights = weights.learnt_from(Profiles.of(index).basis.rows)
        anywhere = allowed.any(axis=0)
        count = np.count_nonzero(anywhere)
        if count <= _FEW_ROWS or self.exhaustive:
            rows = np.flatnonzero(anywhere)
            candidates = Sentences.from_rows(index, rows[self.phrase.holds(rows)])
            return self._rank(queries, candidates, allowed, weights)
        if index.size < FOREST_ROWS:
            return self._rank(queries, index.derived(_every_row), allowed, weights)
        if count < index.size // 8:
            estimated = np.zeros(allowed.shape, np.float32)
            rows = np.flatnonzero(anywhere)
            estimated[:, rows] = estimates(index, queries, rows, self.beliefs, weights)
        else:
            estimated = estimates(index, queries, None, self.beliefs, weights)
        lists = []
        copies = 1 if self.distinct else self.top
        for number, mask in enumerate(allowed):
            query = queries.only(number)
            rows = shortlist(
                index,
                estimated[number],
                vectors[number],
                query.digests[0],
                mask,
                self.phrase,
                self.top,
                copies,
            )
            lists += self._rank(query, Sentences.from_rows(index, rows), mask[None], weights)
        return lists

    def _rank(
        self, queries: Sentences, candidates: Sentences, allowed: Mask, weights: Weights
    ) -> list[list[Neighbour]]:
        merit = merits(queries, candidates.believing(self.beliefs), weights)
        merit[~allowed[:, candidates.rows]] = -np.inf
        lists = []
        for values, places in zip(
            merit, best_places(merit, len(merit.T) if self.distinct else self.top), strict=True
        ):
            if self.distinct:
                places = places[copy_numbers(candidates.digests[places]) == 0][: self.top]
            places = places[np.isfinite(values[places])]
            scores = values[places].astype(float).clip(0, 1).round(4)
            lists.append(list(map(Neighbour, candidates.rows[places].tolist(), scores.tolist())))
        return lists


def _every_row(index: SentenceIndex, earlier: Sentences | None) -> Sentences:
    return Sentences.from_rows(index, np.arange(index.size))
