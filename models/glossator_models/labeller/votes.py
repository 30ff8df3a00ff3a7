"""Instant learning: labelled neighbours vote on top of what the model believes."""

from collections.abc import Sequence

import numpy as np

from glossator_models.index import SentenceIndex
from glossator_models.index.nearest import best_places
from glossator_models.labeller.examples import Examples, Floats, Ints, Mask
from glossator_models.labeller.neighbours import Neighbourhood, NeighbourSearch
from glossator_models.similar import Neighbour

SHOWN_NEIGHBOURS = 3
# A twin's vote outweighs what was believed before by this much.
TWIN_WEIGHT = 30.0
# A vote falls with this power of similarity: slowly for a label that the model hardly knows, fast once it does.
UNTRAINED_POWER, NEW_EXAMPLE_POWER, TRAINED_POWER = 4.0, 7.0, 15.0
# With this many examples, the model half knows a label.
HALF_KNOWN = 20
# A neighbour counts for little beside one that is this much closer.
RIVALRY = 0.1


class Voters:
    """The examples that the model was `taught` vote first, and newer ones last, so that a correction wins."""

    def __init__(self, index: SentenceIndex, examples: Examples, taught: Mask) -> None:
        size = examples.blank + 1
        learned = np.bincount(examples.codes[taught], minlength=size)
        self._known = learned / (learned + HALF_KNOWN)
        # If nearly every example has one label, it says nothing that further neighbours agree on it.
        self._surprise = np.minimum(2 * (1 - np.bincount(examples.codes, minlength=size) / len(examples.codes)), 1)
        self._surprise[examples.blank] = 1
        groups = [group for group in ((taught, TRAINED_POWER), (~taught, NEW_EXAMPLE_POWER)) if group[0].any()]
        self._searches = [NeighbourSearch(index, examples.select(chosen)) for chosen, _ in groups]
        self._powers = [UNTRAINED_POWER + self._known * (power - UNTRAINED_POWER) for _, power in groups]

    def find(self, rows: Ints) -> list[Neighbourhood]:
        return [search.find(rows) for search in self._searches]

    def vote(self, probabilities: Floats, found: Sequence[Neighbourhood]) -> Floats:
        nearest = closest(found)[:, None]
        rivalries = [np.exp((near.similarities - nearest) / RIVALRY) for near in found]
        presence = sum(self._tally(near, rivalry) for near, rivalry in zip(found, rivalries, strict=True))
        claims = presence * self._known / np.sum(presence, axis=1, keepdims=True)
        # Where sentences of other, well-known labels are as close, the model knows better than a new label's few.
        contests = claims.sum(axis=1, keepdims=True) - claims
        for near, rivalry, gentle in zip(found, rivalries, self._powers, strict=True):
            powers = np.take_along_axis(gentle + contests * (TRAINED_POWER - gentle), near.codes, axis=1)
            weights = TWIN_WEIGHT * rivalry * near.similarities**powers
            weights[:, 1:] *= self._surprise[near.codes[:, 1:]]
            probabilities = (probabilities + self._tally(near, weights)) / (1 + weights.sum(axis=1, keepdims=True))
        return probabilities

    def _tally(self, near: Neighbourhood, weights: Floats) -> Floats:
        totals = np.zeros((len(weights), len(self._known)), np.float32)
        np.add.at(totals, (np.arange(len(weights))[:, None], near.codes), weights)
        return totals


def closest(found: Sequence[Neighbourhood]) -> Floats:
    similarities: Floats = np.max([near.similarities[:, 0] for near in found], axis=0)
    return similarities


def supporters(found: Sequence[Neighbourhood], codes: Ints) -> list[list[Neighbour]]:
    """For each sentence, the closest neighbours that bear its code."""
    rows = np.hstack([np.where(near.codes == codes[:, None], near.rows, -1) for near in found])
    similarities = np.where(rows >= 0, np.hstack([near.similarities for near in found]), -1)
    order = best_places(similarities, SHOWN_NEIGHBOURS)
    shown = (np.take_along_axis(values, order, axis=1).tolist() for values in (rows, similarities))
    return [
        [Neighbour(row, score) for row, score in zip(*pair, strict=True) if row >= 0]
        for pair in zip(*shown, strict=True)
    ]
