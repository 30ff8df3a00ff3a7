"""Suggestions: the trained model's probabilities, overruled by labelled sentences that are nearly the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glossator_models.errors import InputError
from glossator_models.index import SentenceIndex
from glossator_models.labeller.examples import Examples, Floats, Ints, Mask, rows_of
from glossator_models.labeller.model import Labeller
from glossator_models.labeller.neighbours import Neighbourhood, NeighbourSearch
from glossator_models.labeller.record import Comparison
from glossator_models.labels import UNLABELLED, Labels
from glossator_models.similar import Neighbour

DEFAULT_PRECISION = 0.8
SHOWN_NEIGHBOURS = 3
# A twin's vote outweighs what was believed before by this much.
TWIN_WEIGHT = 30.0
# A vote falls with this power of similarity: slowly for a label that the model hardly knows, fast once it does.
UNTRAINED_POWER, NEW_EXAMPLE_POWER, TRAINED_POWER = 4.0, 7.0, 15.0
# With this many examples, the model half knows a label.
HALF_KNOWN = 20


@dataclass(frozen=True)
class Suggestion:
    """`label` is the best guess, None only if nothing is labelled. `score` is the chance that it is right."""

    label: str | None
    score: float
    confident: bool
    neighbours: list[Neighbour]


@dataclass(frozen=True)
class DocumentSuggestions:
    """`score` is the share of sentences expected to be right, so the lowest teaches the most."""

    score: float
    sentences: list[Suggestion]


class Suggester:
    """Cheap to make, and safe to share between threads. Make a new one whenever the labels change."""

    def __init__(
        self,
        index: SentenceIndex,
        labels: Labels,
        labeller: Labeller | None,
        precision: float = DEFAULT_PRECISION,
    ) -> None:
        if not 0 <= precision <= 1:
            raise InputError(f"The precision target is {precision}. Give a share between 0 and 1, such as 0.8.")
        self._index = index
        self._labels = labels
        # After a change of encoder the neighbours serve alone until the next training run.
        self._labeller = labeller if labeller and labeller.encoder == index.encoder else None
        self._threshold = self._labeller.threshold(precision) if self._labeller else precision

    def suggest(self, key: str) -> DocumentSuggestions:
        """Raises `KeyError` for a document that the index lacks."""
        return self.suggest_many([key])[0]

    def suggest_many(self, keys: Sequence[str]) -> list[DocumentSuggestions]:
        """Much quicker than one at a time where documents are short."""
        spans = [self._index.rows(key) for key in keys]
        rows = rows_of(self._index, set(keys))
        if len(rows) and self._in_use.any():
            sentences, certainties = self._suggest(rows)
        else:
            sentences, certainties = (
                [Suggestion(None, 0.0, False, []) for _ in rows],
                np.zeros(len(rows), np.float32),
            )
        starts = rows.searchsorted([span.start for span in spans]).tolist()
        parts = [slice(start, start + len(span)) for start, span in zip(starts, spans, strict=True)]
        return [
            DocumentSuggestions(float(certainties[part].mean()) if sentences[part] else 1.0, sentences[part])
            for part in parts
        ]

    @cached_property
    def _examples(self) -> Examples:
        return Examples.from_labels(self._index, self._labels)

    @cached_property
    def _in_use(self) -> Mask:
        return np.bincount(self._examples.codes, minlength=self._examples.blank + 1)[:-1] > 0

    @cached_property
    def _surprise(self) -> Floats:
        """How much further neighbours add. If nearly every example has a label, their agreeing on it says nothing."""
        counts = np.bincount(self._examples.codes, minlength=self._examples.blank + 1)
        surprise: Floats = np.minimum(2 * (1 - counts / counts.sum()), 1).astype(np.float32)
        surprise[-1] = 1
        return surprise

    @cached_property
    def _comparison(self) -> Comparison:
        if self._labeller is None:
            unknown = np.full(len(self._examples.rows), UNLABELLED)
            return Comparison(unknown[:0], unknown, unknown)
        return self._labeller.record.compare(self._index, self._examples)

    @cached_property
    def _voters(self) -> list[tuple[NeighbourSearch, Floats]]:
        """The examples that the model was taught, then the newer ones, with the power for each label's votes."""
        taught = self._comparison.taught == self._examples.codes
        counts = np.bincount(self._examples.codes[taught], minlength=self._examples.blank + 1)
        known: Floats = (counts / (counts + HALF_KNOWN)).astype(np.float32)
        return [
            (
                NeighbourSearch(self._index, self._examples.select(chosen)),
                UNTRAINED_POWER + known * (power - UNTRAINED_POWER),
            )
            for chosen, power in ((taught, TRAINED_POWER), (~taught, NEW_EXAMPLE_POWER))
            if chosen.any()
        ]

    def _suggest(self, rows: Ints) -> tuple[list[Suggestion], Floats]:
        found = [voters.find(rows) for voters, _ in self._voters]
        closest = np.max([near.similarities[:, 0] for near in found], axis=0)
        probabilities, favour = self._model(rows, closest)
        # The newest labels vote last, so that a correction beats what was learned before it.
        for near, (_, powers) in zip(found, self._voters, strict=True):
            probabilities = _after_vote(probabilities, near, powers, closest, self._surprise)
        best = np.where(self._in_use, (probabilities * favour)[:, :-1], -1).argmax(axis=1)
        scores = probabilities[np.arange(len(rows)), best]
        sentences = [
            Suggestion(self._labels.names[code], score, score >= self._threshold, neighbours)
            for code, score, neighbours in zip(best.tolist(), scores.tolist(), _behind(found, best), strict=True)
        ]
        return sentences, np.maximum(scores, probabilities[:, -1])

    def _model(self, rows: Ints, closest: Floats) -> tuple[Floats, Floats]:
        """The model's probabilities in today's codes, and how far it favours each in a close call."""
        size = self._examples.blank + 1
        favour = np.ones(size, np.float32)
        # With few labels in use, most sentences may belong to one that nobody has used yet.
        chance = np.append(self._in_use, False) / np.float32(max(self._in_use.sum(), 4) + 1)
        labeller = self._labeller
        # A model of a single class has never seen what its label does not apply to.
        if labeller is None or len(labeller.codes) == 1:
            return np.tile(chance, (len(rows), 1)), favour
        translation = self._comparison.translation
        probabilities = labeller.probabilities(self._index, rows) @ (translation[:, None] == np.arange(size))
        # A label that is gone translates to the last column, which is never suggested.
        favour[translation[labeller.codes]] = labeller.classifier.favour / labeller.classifier.favour[0]
        trust = np.minimum((closest + 1e-6) / (labeller.reach + 1e-6), 1)[:, None] ** 2
        return trust * probabilities + (1 - trust) * chance, favour


def _after_vote(
    probabilities: Floats, near: Neighbourhood, powers: Floats, closest: Floats, surprise: Floats
) -> Floats:
    # A neighbour counts for little beside a clearly closer one.
    rivalry = np.exp((near.similarities - closest[:, None]) / 0.1)
    weights = TWIN_WEIGHT * rivalry * near.similarities ** powers[near.codes]
    weights[:, 1:] *= surprise[near.codes[:, 1:]]
    votes = probabilities.copy()
    np.add.at(votes, (np.arange(len(votes))[:, None], near.codes), weights)
    after: Floats = votes / (1 + weights.sum(axis=1, keepdims=True))
    return after


def _behind(found: Sequence[Neighbourhood], best: Ints) -> list[list[Neighbour]]:
    """For each sentence, the closest neighbours that bear the suggested label."""
    rows = np.hstack([np.where(near.codes == best[:, None], near.rows, -1) for near in found])
    similarities = np.where(rows >= 0, np.hstack([near.similarities for near in found]), -1)
    order = np.argsort(-similarities, axis=1, kind="stable")[:, :SHOWN_NEIGHBOURS]
    shown = (np.take_along_axis(values, order, axis=1).tolist() for values in (rows, similarities))
    return [
        [Neighbour(row, score) for row, score in zip(*pair, strict=True) if row >= 0]
        for pair in zip(*shown, strict=True)
    ]
