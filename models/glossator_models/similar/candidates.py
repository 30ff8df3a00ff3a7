"""The first stage of a search in a large index: a thousand or so rows that are worth scoring exactly.

Annoy finds the sentences closest in meaning. It cannot know about surroundings, position or labels, so a scan of
the short profiles finds the rows that those favour.
"""

import numpy as np

from glossator_models.documents import Vectors
from glossator_models.index import SentenceIndex
from glossator_models.index.nearest import best_places
from glossator_models.index.phrases import fold
from glossator_models.index.segment import FOREST_ROWS
from glossator_models.index.texts import Mask, Rows, copy_numbers
from glossator_models.similar.profiles import Profiles
from glossator_models.similar.scoring import Sentences, Weights, add_place_and_label, weighted_profiles

_BY_PROFILE = 800
_BY_MEANING = 60
_EFFORT = 0.02
_RARE = 0.04
"""A phrase that occurs more often than this per sentence is not searched for, but checked in the best rows."""


class Phrase:
    """The text filter of one search."""

    def __init__(self, index: SentenceIndex, text: str) -> None:
        self._index = index
        self._folded = fold(text)
        self._unchecked = bool(self._folded)

    def narrow(self, allowed: Mask) -> None:
        """Take out of `allowed` the rows known to lack the phrase. That is all of them, unless it is common."""
        if not self._unchecked:
            return
        if np.count_nonzero(allowed) <= max(FOREST_ROWS, _RARE * self._index.size):
            allowed[allowed] = self.holds(np.flatnonzero(allowed))
            self._unchecked = False
            return
        for segment, first in zip(self._index.segments, self._index.first_rows, strict=False):
            entries = segment.phrases.search(self._folded, int(_RARE * segment.size))
            if entries is not None:
                found = np.zeros(segment.size, bool)
                found[segment.rows_of(np.unique(entries))] = True
                allowed[first : first + segment.size] &= found

    def holds(self, rows: Rows) -> Mask:
        found = np.ones(len(rows), bool)
        if self._unchecked:
            for segment, places, local in self._index.by_segment(rows):
                found[places] = segment.phrases.contain(self._folded, segment.entries[local])
        return found


def estimates(
    index: SentenceIndex, queries: Sentences, rows: Rows | None, beliefs: Vectors | None, weights: Weights
) -> Vectors:
    """Queries by `rows` (None for all), their similarity as far as the profiles show it."""
    profiles = Profiles.of(index)
    weighted = weighted_profiles(queries, weights)
    if rows is None:
        total = np.hstack([weighted @ profiles.segments[segment.name].T for segment in index.segments])
    else:
        total = np.hstack([weighted @ profiles.take(index, block).T for block in _blocks(rows)])
    chosen = slice(None) if rows is None else rows
    add_place_and_label(
        total, queries, profiles.positions[chosen], None if beliefs is None else beliefs[chosen], weights
    )
    return total


def shortlist(
    index: SentenceIndex,
    estimated: Vectors,
    vector: Vectors,
    digest: np.uint64,
    allowed: Mask,
    phrase: Phrase,
    top: int,
    copies: int,
) -> Rows:
    """Candidates for one query, in order, with enough to fill a list that has `copies` of a text at most."""
    estimated = np.where(allowed, estimated, -np.inf)
    close = index.nearest(vector[None], _BY_MEANING + top, allowed, effort=_EFFORT)[0][0]
    # Whichever copies of a close text were found, its best placed copies are the ones that count.
    same = index.rows_with(np.unique(np.append(index.digests(close[close >= 0]), digest)))
    same = same[allowed[same]]
    same = _sift(index, same[best_places(estimated[same], len(same))], phrase, max(copies, top))
    wanted = _BY_PROFILE + 4 * top
    available = int(np.count_nonzero(allowed))
    depth = 2 * wanted
    while True:
        found = _sift(index, best_places(estimated, min(depth, available)), phrase, copies)
        if len(found) >= wanted // 2 or depth >= available:
            return np.union1d(found[:wanted], same)
        depth *= 4


def _sift(index: SentenceIndex, rows: Rows, phrase: Phrase, copies: int) -> Rows:
    rows = rows[copy_numbers(index.digests(rows)) < copies]
    return rows[phrase.holds(rows)]


def _blocks(rows: Rows) -> list[Rows]:
    return np.array_split(rows, 1 + len(rows) // 2048)
