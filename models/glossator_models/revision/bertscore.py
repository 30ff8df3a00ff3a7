"""BERTScore (Zhang et al., 2020) without IDF weights or rescaling, encoding each sentence once."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glossator_models.documents import Vectors
from glossator_models.encoders.loading import Precision, load_runtime
from glossator_models.encoders.recipe import Runtime
from glossator_models.errors import InputError

# Each at the layer that the `bert-score` package uses for it.
MODELS = {"zh": "google-bert/bert-base-chinese@8", "en": "distilbert/distilbert-base-uncased@5"}
MULTILINGUAL = "google-bert/bert-base-multilingual-cased@9"
# Sentences whose token states are held at once on the longer side.
_CHUNK = 64


class Scores(NamedTuple):
    precision: NDArray[np.float32]
    recall: NDArray[np.float32]
    f1: NDArray[np.float32]


class BertScorer:
    """Scores as the `bert-score` package does. Like it, reads a sentence only up to the model's limit.

    Without `exact` the model runs in int8: faster, and right to about two decimal places.
    """

    def __init__(self, model: str, cache: Path, *, exact: bool = True) -> None:
        self.model = model
        self._cache = cache
        self._precision = Precision.EXACT if exact else Precision.ROUGH

    @classmethod
    def for_language(cls, language: str, cache: Path, *, exact: bool = True) -> "BertScorer":
        return cls(MODELS.get(language, MULTILINGUAL), cache, exact=exact)

    def score(self, candidates: Sequence[str], references: Sequence[str]) -> Scores:
        """Each candidate against the reference in the same place. An empty text scores 0."""
        if len(candidates) != len(references):
            raise InputError(f"There are {len(candidates)} candidates but {len(references)} references.")
        scores = np.zeros((3, len(candidates)), dtype=np.float32)
        last_use = {text: row for row, pair in enumerate(zip(candidates, references, strict=True)) for text in pair}
        states: dict[str, Vectors] = {}
        for start in range(0, len(candidates), _CHUNK):
            rows = range(start, min(start + _CHUNK, len(candidates)))
            states |= self._states([*candidates[start : rows.stop], *references[start : rows.stop]], states)
            for row in rows:
                scores[:, row] = _match(states[candidates[row]], states[references[row]])
            states = {text: tokens for text, tokens in states.items() if last_use[text] >= rows.stop}
        return Scores(*scores)

    def f1_table(self, candidates: Sequence[str], references: Sequence[str]) -> NDArray[np.float32]:
        """F1 of every candidate (rows) against every reference (columns), which may be many."""
        table = np.zeros((len(candidates), len(references)), dtype=np.float32)
        held = self._states(candidates, {})
        for start in range(0, len(references), _CHUNK):
            chunk = references[start : start + _CHUNK]
            states = held | self._states(chunk, held)
            for column, reference in enumerate(chunk, start):
                table[:, column] = [_match(states[text], states[reference])[2] for text in candidates]
        return table

    @cached_property
    def _runtime(self) -> Runtime:
        return load_runtime(self.model, self._cache, self._precision)

    def _states(self, texts: Sequence[str], known: dict[str, Vectors]) -> dict[str, Vectors]:
        """Unit token states of the texts that `known` lacks."""
        # Longest first, so that no thread is left with a long sentence at the end.
        new = sorted(set(texts) - known.keys(), key=len, reverse=True)
        states = self._runtime.tokens([text.strip() for text in new]) if new else []
        return {
            text: tokens / np.linalg.norm(tokens, axis=1, keepdims=True)
            for text, tokens in zip(new, states, strict=True)
        }


def _match(candidate: Vectors, reference: Vectors) -> tuple[float, float, float]:
    if len(candidate) <= 2 or len(reference) <= 2:
        return 0, 0, 0
    similarity = candidate @ reference.T
    # The two boundary tokens can be another token's best match, but their own matches do not count.
    precision = float(similarity[1:-1].max(axis=1).mean())
    recall = float(similarity[:, 1:-1].max(axis=0).mean())
    return precision, recall, 2 * precision * recall / (precision + recall)
