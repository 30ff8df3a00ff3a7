"""What a reviser has learnt besides its precedents, and the steps in which it is applied. It holds no case's text."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from glossator_models.artefacts import load_array, save_arrays
from glossator_models.revision.boosting import Table, Trees
from glossator_models.revision.clauses import Pool
from glossator_models.revision.composing import Candidate, compose
from glossator_models.revision.expectation import expect, term_table
from glossator_models.revision.gaps import CUE_COLUMNS, Alignment, cues, gap_table, with_cue
from glossator_models.revision.precedents import Likes, Precedents
from glossator_models.revision.ranking import rank
from glossator_models.revision.reading import Floats, Reading, Terms
from glossator_models.revision.writer import Writer, source

_TREES = ("gaps", "terms")
_WRITER = "seq2seq"
# In log-odds: what a term gains if all the seq2seq's outputs hold it and it is sure of them.
_WRITERS_VOTE = 1.1
_FLUENT = 0.5


@dataclass(frozen=True)
class Question:
    """One gap of one draft, with what the precedents say about it."""

    reading: Reading
    gap: int
    precedents: Precedents
    usable: NDArray[np.bool_]
    likes: Likes
    terms: Terms
    table: Table

    @classmethod
    def of(
        cls,
        reading: Reading,
        gap: int,
        precedents: Precedents,
        usable: NDArray[np.bool_],
        alignment: Alignment,
    ) -> "Question":
        likes = precedents.like(reading, gap, usable)
        return cls(reading, gap, precedents, usable, likes, *term_table(reading, gap, precedents, likes, alignment))


@dataclass(frozen=True)
class Learnt:
    """With the defaults, nothing is learnt yet and each step uses its fixed formula."""

    cue: Floats = field(default_factory=lambda: np.zeros(CUE_COLUMNS, np.float32))
    gaps: Trees = field(default_factory=Trees)
    terms: Trees = field(default_factory=Trees)
    writer: Writer | None = None

    @classmethod
    def load(cls, part: Path) -> "Learnt":
        texts = json.loads((part / "trees.json").read_bytes())
        gaps, terms = (Trees.from_text(texts[name]) for name in _TREES)
        writer = Writer.load(part / _WRITER) if texts[_WRITER] else None
        return cls(load_array(part, "cue"), gaps, terms, writer)

    def save(self, part: Path) -> None:
        texts = {name: getattr(self, name).to_text() for name in _TREES}
        (part / "trees.json").write_text(json.dumps(texts | {_WRITER: self.writer is not None}))
        save_arrays(part, {"cue": self.cue})
        if self.writer:
            self.writer.model.save(part / _WRITER)

    def gap_odds(self, reading: Reading, precedents: Precedents, alignment: Alignment) -> Floats:
        """Per gap, the log-odds that a sentence is missing there."""
        cue = cues(reading) @ self.cue
        return self.gaps.score(with_cue(gap_table(reading, precedents, alignment), cue, [len(cue)]))

    def propose(self, question: Question) -> list[Candidate]:
        """The candidates that pass the gate, best first; there is at least one."""
        written = []
        if self.writer:
            written = self.writer.write(source(question.reading, question.gap, question.precedents))
        # The seq2seq's outputs vote for their terms, and the confident ones also lend their clauses.
        reading, gap, precedents, likes = question.reading, question.gap, question.precedents, question.likes
        odds = self.terms.score(question.table)
        for one in written:
            holds = np.isin(question.terms, one.sentence.terms)
            odds = odds + _WRITERS_VOTE * one.confidence / len(written) * (holds - 0.1)
        expectation = expect(question.terms, expit(odds), likes, precedents)
        fluent = [one.sentence for one in written if one.confidence >= _FLUENT]
        found = compose(Pool(reading, gap, expectation, precedents, question.usable, fluent), expectation)
        return rank(found, expectation)
