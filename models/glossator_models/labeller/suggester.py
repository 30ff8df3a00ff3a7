"""Suggestions: the trained model's probabilities, overruled by labelled sentences that are nearly the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glossator_models.errors import InputError
from glossator_models.index import SentenceIndex
from glossator_models.labeller.examples import Examples, Floats, Ints, Mask, rows_of
from glossator_models.labeller.model import Labeller
from glossator_models.labeller.record import Comparison
from glossator_models.labeller.votes import Voters, closest, supporters
from glossator_models.labels import UNLABELLED, Labels
from glossator_models.similar import Neighbour

DEFAULT_PRECISION = 0.8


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
    def _comparison(self) -> Comparison:
        if self._labeller is None:
            unknown = np.full(len(self._examples.rows), UNLABELLED)
            return Comparison(unknown[:0], unknown, unknown)
        return self._labeller.record.compare(self._index, self._examples)

    @cached_property
    def _voters(self) -> Voters:
        return Voters(self._index, self._examples, self._comparison.taught == self._examples.codes)

    def _suggest(self, rows: Ints) -> tuple[list[Suggestion], Floats]:
        found = self._voters.find(rows)
        believed, favour = self._model(rows, closest(found))
        probabilities = self._voters.vote(believed, found)
        best = np.where(self._in_use, (probabilities * favour)[:, :-1], -1).argmax(axis=1)
        scores = probabilities[np.arange(len(rows)), best]
        sentences = [
            Suggestion(self._labels.names[code], score, score >= self._threshold, neighbours)
            for code, score, neighbours in zip(best.tolist(), scores.tolist(), supporters(found, best), strict=True)
        ]
        return sentences, np.maximum(scores, probabilities[:, -1])

    def _model(self, rows: Ints, nearest: Floats) -> tuple[Floats, Floats]:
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
        trust = np.minimum((nearest + 1e-6) / (labeller.reach + 1e-6), 1)[:, None] ** 2
        return trust * probabilities + (1 - trust) * chance, favour
