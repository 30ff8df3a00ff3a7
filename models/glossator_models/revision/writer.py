"""The default reviser's use of the seq2seq: what it reads, and what it writes, with slots for names and amounts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from glossator_models.progress import Progress
from glossator_models.revision.precedents import Precedents
from glossator_models.revision.reading import Reading, Sentence
from glossator_models.revision.slots import slot_tokens
from glossator_models.revision.words import join

if TYPE_CHECKING:
    from glossator_models.revision.seq2seq import Seq2Seq

_BEFORE, _AFTER, _FACTS = 36, 20, 130
_BEAM = 6
_GAP, _FACTS_FOLLOW = "⟨gap#1⟩", "⟨facts#1⟩"
# Examples times epochs: this bounds the time that training takes, however many cases there are.
_MOST_STEPS = 21_000


def source(reading: Reading, gap: int, precedents: Precedents) -> list[str]:
    """The words around the gap, then those clauses of the facts that a view is likeliest to take up."""
    before = [token for sentence in reading.draft[max(0, gap - 2) : gap] for token in slot_tokens(sentence.hidden)]
    after = slot_tokens(reading.draft[gap].hidden) if gap < len(reading.draft) else []
    clauses = [clause for sentence in reading.facts for clause in sentence.clauses]
    terms = reading.fact_terms
    state = 1 + 2 * np.isin(terms, reading.draft_terms)
    seen, added = precedents.counts[:, state, precedents.columns(terms)]
    rates = (added + 0.2) / (seen + 5)
    promise = [
        rates[np.searchsorted(terms, c.words).clip(max=len(terms) - 1)].sum() / (len(c.words) + 3) for c in clauses
    ]
    order = np.argsort(np.negative(promise), kind="stable")
    taken = np.cumsum([len(clauses[n].words) + 1 for n in order])
    chosen = sorted(order[: 1 + np.searchsorted(taken, _FACTS)])
    facts = [token for n in chosen for token in slot_tokens(clauses[n].hidden)]
    return [*before[-_BEFORE:], _GAP, *after[:_AFTER], _FACTS_FOLLOW, *facts]


@dataclass(frozen=True)
class Written:
    sentence: Sentence
    confidence: float
    """The geometric mean of its tokens' probabilities."""


@dataclass(frozen=True)
class Writer:
    """Torch is imported only once there is a model to train or load."""

    model: "Seq2Seq"

    @classmethod
    def train(
        cls,
        sources: Sequence[list[str]],
        sentences: Sequence[Sentence],
        checkpoints: Path,
        progress: Progress,
    ) -> "Writer":
        from glossator_models.revision.seq2seq import FAST, train

        preset = replace(FAST, epochs=max(1, min(FAST.epochs, _MOST_STEPS // len(sources))))
        targets = [slot_tokens(sentence.hidden) for sentence in sentences]
        return cls(train(sources, targets, preset, checkpoints, progress))

    @classmethod
    def load(cls, part: Path) -> "Writer":
        from glossator_models.revision.seq2seq import Seq2Seq

        return cls(Seq2Seq.load(part))

    def write(self, source: list[str]) -> list[Written]:
        [beam] = self.model.generate([source], _BEAM)
        return [
            Written(Sentence(join(one.tokens)), math.exp(one.log_probability / (len(one.tokens) + 1))) for one in beam
        ]
