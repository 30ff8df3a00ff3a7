"""The default reviser: it finds the gap, proposes sentences for it, and says which facts support them."""

import shutil
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from glossator_models.artefacts import load_artefact, save_artefact
from glossator_models.documents import Span
from glossator_models.errors import InputError
from glossator_models.progress import Progress, no_progress
from glossator_models.revision.cases import Pair, check_draft
from glossator_models.revision.composing import Candidate
from glossator_models.revision.figures import unsupported_figures
from glossator_models.revision.gaps import Alignment, missing_chance
from glossator_models.revision.insertion import insert_sentence
from glossator_models.revision.learnt import Learnt, Question
from glossator_models.revision.precedents import Precedents
from glossator_models.revision.ranking import order_likeness, quality
from glossator_models.revision.reading import Floats, Reading, bags, unit_rows, word_terms
from glossator_models.revision.training import learn
from glossator_models.revision.words import is_word

FORMAT = 1
MAX_DRAFT_SENTENCES = 2_000
ALTERNATIVES = 3
_CHECKPOINTS = "checkpoints"
# From this ROUGE-L, a sentence only repeats one of the draft, or another alternative.
_TOLD, _REPEATS = 0.6, 0.7
# A fact sentence supports a borrowed clause if it holds this share of the clause's wording.
_SUPPORTS = 0.3


@dataclass(frozen=True)
class Alternative:
    sentence: str
    support: list[Span]


@dataclass(frozen=True)
class Revision:
    """The best sentence and its place in the draft. Both are filled however low `missing` is."""

    sentence: str
    position: int
    support: list[Span]
    """The sentences of the facts that it rests on."""
    alternatives: list[Alternative]
    missing: float
    """The probability that the draft lacks a sentence, for a draft that is as likely to as not."""
    suggested: bool
    """Whether to show the sentence, and not "nothing missing". A position that was asked for gets its sentence."""
    unsupported: list[Span]
    """The draft's amounts and dates that the facts lack."""


@dataclass(frozen=True)
class Reviser:
    """Immutable, and safe to use from several threads."""

    precedents: Precedents
    learnt: Learnt

    @classmethod
    def untrained(cls) -> "Reviser":
        """A reviser that works from the facts alone."""
        return cls(Precedents.of([]), Learnt())

    @classmethod
    def load(cls, folder: Path) -> "Reviser":
        def read(part: Path, metadata: Mapping[str, Any]) -> Reviser:
            return cls(Precedents.load(part), Learnt.load(part))

        return load_artefact(folder, FORMAT, read)

    def save(self, folder: Path) -> None:
        with save_artefact(folder, FORMAT, {"precedents": len(self.precedents)}) as part:
            self.precedents.save(part)
            self.learnt.save(part)

    def revise(
        self, facts: str, draft: str, position: int | None = None, *, without: Set[str] = frozenset()
    ) -> Revision:
        """Propose a sentence, at `position` if one is given. The precedents with ids in `without` are not used."""
        check_draft(facts, draft, position)
        reading = Reading.of(facts, draft, position)
        if len(reading.draft) > MAX_DRAFT_SENTENCES:
            raise InputError(
                f"The draft has {len(reading.draft):,} sentences, and the limit is {MAX_DRAFT_SENTENCES:,}. "
                "Revise it a section at a time."
            )
        usable = self.precedents.usable(without)
        alignment, odds = self.gaps(reading, usable)
        likeliest = int(np.where(reading.quoted_gaps, -np.inf, odds).argmax())
        gap = likeliest if position is None else reading.gap_at(position)
        ranked = self.learnt.propose(Question.of(reading, gap, self.precedents, usable, alignment))
        told = order_likeness([one.words for one in ranked], [one.words for one in reading.draft]).max(axis=1)
        new = [one for one, likeness in zip(ranked, told, strict=True) if likeness < _TOLD]
        best, *others = _varied(new or ranked[:1])
        # If the facts offer nothing that the draft does not say already, little can be missing.
        missing = missing_chance(odds) * (1 if new else 0.1)
        return Revision(
            sentence=best.text,
            position=reading.position_of(gap) if position is None else position,
            support=self._support(best, reading),
            alternatives=[Alternative(one.text, self._support(one, reading)) for one in others],
            missing=missing,
            suggested=bool(new) and (position is not None or missing >= 0.5),
            unsupported=unsupported_figures(facts, draft),
        )

    def gaps(self, reading: Reading, usable: NDArray[np.bool_]) -> tuple[Alignment, Floats]:
        """The like precedents, and per gap the log-odds that a sentence is missing there."""
        alignment = Alignment.of(reading, self.precedents, usable)
        return alignment, self.learnt.gap_odds(reading, self.precedents, alignment)

    def _support(self, candidate: Candidate, reading: Reading) -> list[Span]:
        """The sentences that it quotes and that bear out its other clauses; failing those, the one most like it."""
        numbers = {clause.sentence for clause in candidate.clauses if clause.sentence >= 0}
        borrowed = [clause.hidden.terms for clause in candidate.clauses if clause.sentence < 0]
        if borrowed:
            terms = np.unique(np.concatenate(borrowed))
            weights = np.append(np.sqrt(self.precedents.idf[self.precedents.columns(terms)]), 0)
            facts = bags(terms, [sentence.terms for sentence in reading.facts])
            held = (unit_rows(bags(terms, borrowed), weights).power(2) @ facts.T).toarray()
            numbers |= set(held.argmax(axis=1)[held.max(axis=1) >= _SUPPORTS].tolist())
            numbers = numbers or {int(held.sum(axis=0).argmax())}
        return [reading.fact_spans[number] for number in sorted(numbers)]


def train_reviser(pairs: Sequence[Pair], out: Path, progress: Progress = no_progress) -> Reviser:
    """Train and save in `out`. After a kill, the same call goes on from the checkpoints that it left there."""
    usable = _usable(pairs)
    if not usable:
        raise InputError("There is nothing to train on. Give at least one case with facts and a view of two sentences.")
    reviser = Reviser(*learn(usable, out / _CHECKPOINTS, progress))
    reviser.save(out)
    shutil.rmtree(out / _CHECKPOINTS, ignore_errors=True)
    return reviser


def score_reviser(reviser: Reviser, pairs: Sequence[Pair]) -> float:
    """One figure from 0 to 1, higher for the better reviser. No case is its own precedent.

    Half is the proposal's mean ROUGE at the true position, a quarter the probability that it gives that
    position, and a quarter one minus the Brier score at telling drafts from whole views.
    """
    overlaps, found, errors = [], [], []
    for pair in _usable(pairs):
        whole, usable = pair.draft, reviser.precedents.usable({pair.id})
        if pair.sentence is not None and pair.position is not None:
            revision = reviser.revise(pair.facts, pair.draft, pair.position, without={pair.id})
            overlaps.append(quality([word_terms(revision.sentence)], word_terms(pair.sentence)).mean())
            errors.append((1 - revision.missing) ** 2)
            reading = Reading.of(pair.facts, pair.draft, pair.position)
            found.append(softmax(reviser.gaps(reading, usable)[1])[reading.gap_at(pair.position)])
            whole = insert_sentence(pair.draft, pair.sentence, pair.position)
        errors.append(missing_chance(reviser.gaps(Reading.of(pair.facts, whole), usable)[1]) ** 2)
    if not errors:
        raise InputError("There are no pairs to score the reviser on.")
    return 0.5 * fmean(overlaps or [0]) + 0.25 * fmean(found or [0]) + 0.25 * (1 - fmean(errors))


def forget(folder: Path, ids: Set[str]) -> None:
    """Remove those cases from the precedents of the reviser saved in `folder`."""
    reviser = Reviser.load(folder)
    kept = [case for case in reviser.precedents.cases if case.id not in ids]
    if len(kept) < len(reviser.precedents):
        replace(reviser, precedents=Precedents.of(kept)).save(folder)


def _usable(pairs: Sequence[Pair]) -> list[Pair]:
    return [
        pair
        for pair in pairs
        if is_word(pair.facts) and is_word(pair.draft) and (pair.sentence is None or is_word(pair.sentence))
    ]


def _varied(ranked: Sequence[Candidate]) -> list[Candidate]:
    """The best, and the best few that differ from it and from each other."""
    likeness = order_likeness(*[[candidate.words for candidate in ranked]] * 2)
    chosen = [0]
    for number in range(1, len(ranked)):
        if len(chosen) <= ALTERNATIVES and likeness[number, chosen].max() < _REPEATS:
            chosen.append(number)
    return [ranked[number] for number in chosen]
