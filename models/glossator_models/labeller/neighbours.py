"""Labelled sentences in other documents that resemble a sentence, in meaning and in wording."""

from dataclasses import dataclass

import numpy as np

from glossator_models.index import SentenceIndex
from glossator_models.index.nearest import best_places
from glossator_models.labeller.examples import Examples, Floats, Ints, turns

TOP = 8
# Past this many examples a sample is scanned, in which rare labels keep all theirs. Twins are always found.
SCANNED = 8000
_CELLS = 4_000_000
# Its multiples, wrapped round, spread evenly.
_GOLDEN = np.uint32(2654435769)


@dataclass(frozen=True)
class Neighbourhood:
    """For each query, examples by falling similarity, from 1 for a twin down to 0. Padding has the row -1."""

    rows: Ints
    codes: Ints
    similarities: Floats


def _sample(examples: Examples, size: int) -> Ints:
    """About `size` rows, with equal shares for the labels as far as they have examples.

    It is drawn after every change of labels, so it sorts nothing, and a row's luck is its own: the sample barely moves.
    """
    counts = np.bincount(examples.codes)
    rising = np.sort(counts)
    quota = ((size - np.cumsum(rising) + rising) / np.arange(len(rising), 0, -1)).max()
    chances = (np.minimum(quota / np.maximum(counts, 1), 1) * (2**32 - 1)).astype(np.uint32)
    return np.compress(examples.rows.astype(np.uint32) * _GOLDEN <= chances[examples.codes], examples.rows)


class NeighbourSearch:
    """An exact scan, which beats an approximate index when a whole document asks at once."""

    def __init__(self, index: SentenceIndex, examples: Examples, scanned: int = SCANNED) -> None:
        """`examples` must not be empty."""
        self._index = index
        self._examples = examples
        self._rows = _sample(examples, scanned) if len(examples.rows) > scanned else examples.rows
        self._vectors = index.vectors(self._rows)
        # The cosine of unrelated sentences is about 0.1 for some encoders and 0.8 for others.
        sample = index.vectors(np.unique(np.linspace(0, index.size - 1, 64).astype(int)))
        self._usual = min(float(np.quantile(sample @ sample.T, 0.4)), 0.9)

    def find(self, rows: Ints) -> Neighbourhood:
        """A row's own document is left out."""
        parts = [self._nearest(part) for part in np.array_split(rows, len(rows) * len(self._rows) // _CELLS + 1)]
        found, cosines = map(np.concatenate, zip(*parts, strict=True))
        queries, ranks = np.nonzero(found >= 0)
        similarities = np.full(found.shape, -1, np.float32)
        similarities[queries, ranks] = self._similarity(rows[queries], found[queries, ranks], cosines[queries, ranks])
        order = best_places(similarities, TOP)
        found, similarities = (np.take_along_axis(values, order, axis=1) for values in (found, similarities))
        codes = self._examples.codes[self._examples.rows.searchsorted(found)]
        return Neighbourhood(found, codes, np.maximum(similarities, 0))

    def _nearest(self, rows: Ints) -> tuple[Ints, Floats]:
        queries = self._index.vectors(rows)
        twins = self._unscanned_twins(rows) if len(self._rows) < len(self._examples.rows) else rows[:0]
        candidates = np.concatenate([self._rows, twins])
        cosines = np.empty((len(rows), len(candidates)), np.float32)
        np.matmul(queries, self._vectors.T, out=cosines[:, : len(self._rows)])
        cosines[:, len(self._rows) :] = queries @ self._index.vectors(twins).T
        first, stop = self._index.document_bounds(rows)
        inside = np.flatnonzero((first.min() <= candidates) & (candidates < stop.max()))
        own = (first[:, None] <= candidates[inside]) & (candidates[inside] < stop[:, None])
        cosines[:, inside] = np.where(own, -np.inf, cosines[:, inside])
        places = best_places(cosines, min(TOP, len(self._rows)))
        best = np.take_along_axis(cosines, places, axis=1)
        return np.where(np.isinf(best), -1, candidates[places]), best

    def _unscanned_twins(self, rows: Ints) -> Ints:
        twins = self._index.rows_with(np.unique(self._index.digests(rows)))
        twins = np.setdiff1d(twins[self._examples.among(twins)[1]], self._rows, assume_unique=True)
        few: Ints = twins[turns(self._index.digests(twins), twins) < TOP]
        return few

    def _similarity(self, rows: Ints, others: Ints, cosines: Floats) -> Floats:
        meaning = np.clip((cosines - self._usual) / (1 - self._usual), 0, 1)
        ours, theirs = self._index.wording(rows), self._index.wording(others)
        shared = np.diff(ours.multiply(theirs).tocsr().indptr)
        wording = shared / np.sqrt(np.maximum(np.diff(ours.indptr) * np.diff(theirs.indptr).astype(float), 1))
        identical = self._index.digests(rows) == self._index.digests(others)
        return np.where(identical, 1, np.minimum((meaning + wording) / 2, 0.999)).astype(np.float32)
