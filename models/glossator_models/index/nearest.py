"""The rows of one segment whose vectors are nearest to a query's: by Annoy, or a scan where it is cheaper."""

import numpy as np
from numpy.typing import NDArray

from glossator_models.documents import Vectors
from glossator_models.index.segment import Segment
from glossator_models.index.texts import Mask, Rows

THOROUGH = 0.15
"""Annoy's visits as a share of the segment's entries. `scripts/search_benchmark.py` measures the recall."""

_SPARE = 8
"""Candidates taken from Annoy for each row wanted, because it ranks by shortened vectors."""

_QUERIES_PER_READ = 16
"""A scan reads each vector once for all its queries. Multiplying by this many costs as much as the read."""

_SCAN_CELLS = 16_000_000
_SCAN_ROWS = 1024


def best_places(scores: NDArray[np.floating], top: int) -> Rows:
    """Along the last axis, the places of the `top` highest scores, best first and ties in order of place."""
    width = scores.shape[-1]
    if 0 < top < width:
        places = np.sort(np.argpartition(scores, width - top, axis=-1)[..., width - top :], axis=-1)
        order = np.argsort(-np.take_along_axis(scores, places, -1), axis=-1, kind="stable")
        return np.take_along_axis(places, order, -1)
    return np.argsort(-scores, axis=-1, kind="stable")[..., :top]


def nearest_in(
    segment: Segment, vectors: Vectors, top: int, allowed: Mask, effort: float
) -> tuple[Rows, Vectors]:
    """For each vector, `top` allowed rows and their cosines. Where there are fewer, the cosine is -inf."""
    rows = np.zeros((len(vectors), top), np.int64)
    cosines = np.full((len(vectors), top), -np.inf, np.float32)
    count = int(np.count_nonzero(allowed))
    if not count:
        return rows, cosines
    wanted = top * _SPARE * segment.size // count
    visits = max(int(effort * len(segment.texts)), 2 * wanted)
    pending = list(range(len(vectors)))
    scan_cost = count * (1 + len(vectors) / _QUERIES_PER_READ)
    if segment.forest and effort < 1 and len(vectors) * (visits + wanted) < scan_cost:
        pending = []
        for query, vector in enumerate(vectors):
            entries = segment.forest.near(vector, wanted, visits)
            candidates = segment.rows_of(entries)
            candidates = candidates[allowed[candidates]]
            # A filter can bar a whole neighbourhood, as "unlabelled only" does once it has been labelled.
            if len(np.unique(segment.entries[candidates])) < top * _SPARE // 4:
                pending.append(query)
            else:
                rows[query], cosines[query] = _scan(segment, vector[None], candidates, top)
    if pending:
        candidates = np.flatnonzero(allowed)
        step = max(1, _SCAN_CELLS // count)
        for start in range(0, len(pending), step):
            queries = pending[start : start + step]
            found = _scan(segment, vectors[queries], candidates, top)
            rows[queries, :count], cosines[queries, :count] = found
    return rows, cosines


def _scan(segment: Segment, vectors: Vectors, rows: Rows, top: int) -> tuple[Rows, Vectors]:
    cosines = np.empty((len(vectors), len(rows)), np.float32)
    # A block at a time, so that the widened vectors stay in the processor's cache.
    for start in range(0, len(rows), _SCAN_ROWS):
        block = slice(start, start + _SCAN_ROWS)
        cosines[:, block] = vectors @ segment.vectors(segment.entries[rows[block]]).T
    places = best_places(cosines, top)
    return rows[places], np.take_along_axis(cosines, places, 1)
