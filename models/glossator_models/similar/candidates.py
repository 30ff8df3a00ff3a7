"""The first stage of a search in a large index: some hundreds of rows that are worth scoring exactly.

Annoy finds the sentences closest in meaning. It cannot know of wording, surroundings, position or labels, so
a scan of the short profiles, with the rare words that a profile is too short for, finds the rows they favour.
"""

from dataclasses import replace

import numpy as np

from glossator_models.documents import Vectors
from glossator_models.index import SentenceIndex
from glossator_models.index.nearest import best_places
from glossator_models.index.phrases import fold
from glossator_models.index.segment import FOREST_ROWS
from glossator_models.index.texts import Mask, Rows, copy_numbers
from glossator_models.similar.profiles import Profiles
from glossator_models.similar.scoring import Queries, Weights, add_other_terms

_BY_PROFILE = 400
_BY_MEANING = 60

_RARE_PHRASE = 0.15
"""A phrase that occurs more often than this per sentence is not searched for, but checked in the best rows."""

_SLOPE = 1 / 6
"""The first stage is linear, so it follows the curve of `Weights.rewording` with a line of this slope."""


class Phrase:
    """The text filter of one search."""

    def __init__(self, index: SentenceIndex, text: str) -> None:
        self._index = index
        self._folded = fold(text)
        self._unchecked = bool(self._folded)

    def narrow(self, allowed: Mask) -> None:
        """Take the rows that lack the phrase out of `allowed`. If it is common, `holds` has to do that."""
        if not self._unchecked:
            return
        if np.count_nonzero(allowed) <= FOREST_ROWS:
            allowed[allowed] = self.holds(np.flatnonzero(allowed))
            self._unchecked = False
            return
        for segment, first in zip(self._index.segments, self._index.first_rows, strict=False):
            entries = segment.phrases.search(self._folded, int(_RARE_PHRASE * segment.size))
            if entries is not None:
                found = np.zeros(segment.size, bool)
                found[segment.rows_of(entries[np.diff(entries, prepend=-1) > 0])] = True
                allowed[first : first + segment.size] &= found

    def holds(self, rows: Rows) -> Mask:
        found = np.ones(len(rows), bool)
        if self._unchecked:
            for segment, places, local in self._index.by_segment(rows):
                found[places] = segment.phrases.contain(self._folded, segment.entries[local])
        return found


def estimates(index: SentenceIndex, queries: Queries, weights: Weights) -> Vectors:
    """Queries by all rows, their rough similarity."""
    profiles = Profiles.of(index)
    lift = _SLOPE * weights.rewording
    # Rows that share rare words also share meaning and wording that a profile has no room for.
    linear = replace(
        weights, meaning=weights.meaning + lift, wording=weights.wording + lift, keywords=weights.keywords + 2 * lift
    )
    total = profiles.products(index, queries.sentences.profiles * linear.by_column())
    add_other_terms(total, queries, slice(None), profiles.positions, linear)
    return total


def shortlist(
    index: SentenceIndex, query: Queries, estimated: Vectors, allowed: Mask, phrase: Phrase, top: int, copies: int
) -> Rows:
    """Candidates for one query, in order: enough to fill a list that has at most `copies` of any text."""

    def sift(rows: Rows) -> Rows:
        rows = rows[phrase.holds(rows)]
        return rows[copy_numbers(index.digests(rows)) < copies]

    close = index.roughly_nearest(query.sentences.vectors[0], _BY_MEANING + top, allowed)
    # Whichever copies of a close text were found, its best placed copies are the ones that count.
    same = index.rows_with(np.unique(np.append(index.digests(close), query.sentences.digests)))
    same = same[allowed[same]]
    elsewhere = index.document_bounds(same)[0] != query.sentences.documents[0]
    same = sift(same[np.lexsort([-estimated[same], ~elsewhere])])

    rows = np.flatnonzero(allowed)
    estimated = estimated[rows]
    wanted = _BY_PROFILE + 2 * top
    depth = 2 * wanted
    while len(found := sift(rows[best_places(estimated, depth)])) < wanted // 3 + top and depth < len(rows):
        depth *= 4
    return np.union1d(found[:wanted], same)
