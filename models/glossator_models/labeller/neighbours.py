"""Labelled sentences in other documents that resemble a sentence, in meaning and in wording."""

from dataclasses import dataclass

import numpy as np

from glossator_models.index import SentenceIndex
from glossator_models.labeller.examples import Examples, Floats, Ints

TOP = 8


@dataclass(frozen=True)
class Neighbourhood:
    """For each query, examples by falling similarity, from 1 for a twin down to 0. Padding has the row -1."""

    rows: Ints
    codes: Ints
    similarities: Floats


def usual_cosine(index: SentenceIndex) -> float:
    """The cosine of unrelated sentences, which is about 0.1 for some encoders and 0.8 for others."""
    vectors = index.vectors(np.unique(np.linspace(0, index.size - 1, 64).astype(int)))
    return min(float(np.quantile(vectors @ vectors.T, 0.4)), 0.9)


def find_neighbours(index: SentenceIndex, rows: Ints, examples: Examples, usual: float) -> Neighbourhood:
    """`rows` are in rising order. A row's own document is left out, and `examples` must not be empty."""
    found = np.full((len(rows), TOP), -1)
    cosines = np.zeros(found.shape, np.float32)
    allowed = examples.mask(index.size)
    first, stop = index.document_bounds(rows)
    own = examples.rows.searchsorted(stop) - examples.rows.searchsorted(first)
    # Documents with hardly any examples of their own share one search, and drop those afterwards.
    groups = np.where(own > 1, first, -1)
    for group in np.unique(groups).tolist():
        members = np.flatnonzero(groups == group)
        outside = allowed.copy()
        if group >= 0:
            outside[group : stop[members[0]]] = False
        found[members], cosines[members] = index.nearest(index.vectors(rows[members]), TOP, outside)
    found[(first[:, None] <= found) & (found < stop[:, None])] = -1

    queries, ranks = np.nonzero(found >= 0)
    meaning = np.clip((cosines[queries, ranks] - usual) / (1 - usual), 0, 1)
    similarities = np.full(found.shape, -1, np.float32)
    similarities[queries, ranks] = _similarity(index, rows[queries], found[queries, ranks], meaning)
    order = np.argsort(-similarities, axis=1, kind="stable")
    found, similarities = (np.take_along_axis(values, order, axis=1) for values in (found, similarities))
    return Neighbourhood(
        found, examples.codes[examples.rows.searchsorted(found)], np.maximum(similarities, 0)
    )


def _similarity(index: SentenceIndex, rows: Ints, others: Ints, meaning: Floats) -> Floats:
    ours, theirs = index.wording(rows), index.wording(others)
    shared = np.diff(ours.multiply(theirs).tocsr().indptr)
    wording = shared / np.sqrt(np.maximum(np.diff(ours.indptr) * np.diff(theirs.indptr).astype(float), 1))
    return np.where(index.digests(rows) == index.digests(others), 1, (meaning + wording) / 2).astype(
        np.float32
    )
