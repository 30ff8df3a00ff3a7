"""The rows of one segment whose vectors are nearest to a query's."""

import numpy as np
from numpy.typing import NDArray

from glossator_models.documents import Vectors
from glossator_models.index.segment import Segment
from glossator_models.index.texts import Mask, Rows

_VISITS = 0.05
"""How many entries Annoy looks at, as a share of the segment's."""

_SCAN_CELLS = 16_000_000
_SCAN_ROWS = 512


def best_places(scores: NDArray[np.floating], top: int) -> Rows:
    """Along the last axis, the places of the `top` highest scores, best first."""
    width = scores.shape[-1]
    if 0 < top < width:
        places = np.sort(np.argpartition(scores, width - top, axis=-1)[..., width - top :], axis=-1)
        order = np.argsort(-np.take_along_axis(scores, places, -1), axis=-1, kind="stable")
        return np.take_along_axis(places, order, -1)
    return np.argsort(-scores, axis=-1, kind="stable")[..., :top]


def scan(segment: Segment, vectors: Vectors, rows: Rows, top: int) -> tuple[Rows, Vectors]:
    """For each vector, the nearest `top` of `rows` (or all of them), and their cosines."""
    entries = segment.entries[rows]
    found = np.empty((len(vectors), min(top, len(rows))), np.int64)
    best = np.empty(found.shape, np.float32)
    step = max(1, _SCAN_CELLS // max(len(rows), 1))
    for first in range(0, len(vectors), step):
        queries = slice(first, first + step)
        cosines = np.empty((len(vectors[queries]), len(rows)), np.float32)
        # A block at a time, so that the widened vectors stay in the processor's cache.
        for start in range(0, len(rows), _SCAN_ROWS):
            block = slice(start, start + _SCAN_ROWS)
            cosines[:, block] = vectors[queries] @ segment.vectors(entries[block]).T
        places = best_places(cosines, top)
        found[queries], best[queries] = rows[places], np.take_along_axis(cosines, places, 1)
    return found, best


def likely_rows(segment: Segment, vector: Vectors, top: int, allowed: Mask) -> Rows:
    """The allowed rows worth scanning for the `top` nearest: what Annoy finds, unless scanning all is cheaper."""
    count = int(np.count_nonzero(allowed))
    visits = int(_VISITS * len(segment.texts))
    if segment.forest is None or count <= visits:
        return np.flatnonzero(allowed)
    rows = segment.rows_of(segment.forest.near(vector, top * segment.size // count, visits))
    found: Rows = rows[allowed[rows]]
    return found
