"""The clauses that a proposal may be made of, and which of them can follow each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from glossator_models.revision.expectation import Expectation
from glossator_models.revision.findings import RULING
from glossator_models.revision.grammar import OPENING, Joints, joints
from glossator_models.revision.grounding import Gate
from glossator_models.revision.names import ROLES
from glossator_models.revision.outcomes import Outcomes
from glossator_models.revision.precedents import Precedents
from glossator_models.revision.reading import Floats, Reading, Sentence, Terms, distinct, joined, presence, term
from glossator_models.revision.slots import SLOT
from glossator_models.revision.trimming import trimmed
from glossator_models.revision.words import is_chinese

_FACT_SENTENCES, _FACT_CLAUSES, _BORROWED_SENTENCES = 12, 160, 110
# From this cosine of their content words, one clause can stand in for another.
_ALIKE = 0.5
# A clause repeats another if this share of the shorter one's content words are in both.
_REPEATS = 0.4
_FILLERS = (*ROLES.split("|"), *"的了其对并且已与和及")
# In sentences: statements of the facts that lie further apart are seldom about one thing.
_FARTHEST = 12
# How bold each kind of join is.
_AFTER_FORMULA, _SKIP, _STAND_IN, _JUMP = 0.2, 0.4, 0.6, 1.0


@dataclass(frozen=True)
class Clause:
    text: str | None
    """As it would be shown; None for a borrowed clause that cannot be said of this case."""
    hidden: Sentence
    sentence: int
    """Its sentence's number in the facts; below zero for a sentence from elsewhere."""
    place: int
    joints: Joints


class Pool:
    """The most promising clauses of the facts, of precedents and of the seq2seq's outputs."""

    def __init__(
        self,
        reading: Reading,
        gap: int,
        expectation: Expectation,
        precedents: Precedents,
        usable: NDArray[np.bool_],
        written: Sequence[Sentence],
    ) -> None:
        self._reading, self._chinese = reading, is_chinese(reading.text)
        self.gate, self._outcomes = Gate(reading, precedents), Outcomes(reading)
        # The opening formula belongs at the head of a view, once.
        self._may_open = gap == 0 and not OPENING.match(reading.draft[0].clauses[0].hidden)
        self.clauses = self._fact_clauses(expectation)
        longest = max(self.clauses, key=lambda clause: len(clause.hidden.words))
        self.last_resort = [clause for clause in self.clauses if clause.sentence == longest.sentence]
        sources: list[tuple[Sentence, Terms | None]] = [(sentence, None) for sentence in written]
        for row in _promising(expectation, precedents, usable):
            sources.append((precedents.sentences[row], precedents.cases[precedents.owners[row]].fact_terms))
        texts: dict[str, str] = {}
        for sentence, facts in sources:
            for clause in sentence.clauses:
                if clause.hidden not in texts and (text := self._borrow(clause.hidden, facts)):
                    texts[clause.hidden] = text
        for number, (sentence, _) in enumerate(sources, 1):
            self.clauses += _clauses(sentence, [texts.get(one.hidden) for one in sentence.clauses], -number)

    def links(self) -> Floats:
        """Per two clauses, how bold it is to put the second after the first; infinite if it cannot be done."""
        opens, closes, leads_on, subject, result, refers, concludes, dated, reported, reports = np.array(
            [clause.joints for clause in self.clauses]
        ).T
        sentence, place = np.array([(clause.sentence, clause.place) for clause in self.clauses]).T
        same, step, stated = sentence[:, None] == sentence, place - place[:, None], sentence >= 0
        bold = np.full(same.shape, np.inf)

        # A clause stands in for its like, if the subject carries over as it did there.
        sizes = np.diag(self._shared)
        stands_in = self._shared >= np.maximum(_ALIKE * np.sqrt(sizes[:, None] * sizes), 2)
        stands_in &= (subject[:, None] == subject) & (leads_on[:, None] == leads_on) & ~reports[:, None] & ~reports
        first, second = np.nonzero(self._adjacent)
        crossed = np.zeros_like(same)
        crossed[:, second] |= stands_in[:, first]
        crossed[first] |= stands_in[second]
        # Two like clauses of the facts are two events, and must not be mixed.
        bold[crossed & ~same & ~(stated[:, None] & stated)] = _STAND_IN
        # Nor may a statement lose its date and fall under an earlier one.
        dates = np.cumsum(dated & stated)
        onward = same & (step > 1) & (dated | (dates == dates[:, None]))
        # A finished statement of the facts is followed by a later one that has its own subject.
        later = np.isin(sentence - sentence[:, None], range(1, _FARTHEST + 1)) | onward
        bold[later & (closes & stated & ~reports)[:, None] & opens & ~result & stated] = _JUMP
        # Clauses are left out, unless the next one would lose its subject.
        subjects = np.cumsum(subject)
        skips = onward & ~leads_on[:, None] & ~reported & (subject | (subjects == subjects[:, None]))
        bold[skips & (~stated | opens | result)] = _SKIP
        formula = np.array([bool(OPENING.match(clause.hidden.hidden)) for clause in self.clauses])
        bold[:, refers] = np.inf
        # What somebody else says must not pass for what the court holds.
        bold[formula[:, None] & opens & ~result & ~(reports & stated)] = _AFTER_FORMULA
        spaced = np.array([not is_chinese(clause.text or "") for clause in self.clauses])
        # A ruling in the facts answers the words before it, and no others.
        ruling = np.array([bool(RULING.search(clause.hidden.hidden)) for clause in self.clauses]) & stated
        bold[spaced[:, None] | spaced | formula | ruling] = np.inf
        bold[(leads_on | concludes)[:, None] & result] = np.inf
        bold[self._adjacent] = 0
        return bold

    def repeats(self) -> NDArray[np.bool_]:
        """Per two clauses, whether they say the same thing and were not written side by side."""
        sizes = np.diag(self._shared)
        return np.asarray((self._shared >= _REPEATS * np.minimum(sizes[:, None], sizes).clip(1)) & ~self._adjacent)

    @cached_property
    def _adjacent(self) -> NDArray[np.bool_]:
        sentence = np.array([clause.sentence for clause in self.clauses])
        return np.diag(sentence[1:] == sentence[:-1], k=1)

    @cached_property
    def _shared(self) -> Floats:
        """Per two clauses, the number of words in both, parties and particles aside."""
        words = [distinct(clause.hidden.words) for clause in self.clauses]
        slots = [slot for clause in self.clauses for slot in SLOT.findall(clause.hidden.hidden)]
        content = np.setdiff1d(distinct(joined(words)), [term(word) for word in (*_FILLERS, *slots)])
        held = presence(content, words)
        return np.asarray((held @ held.T).toarray())

    def _fact_clauses(self, expectation: Expectation) -> list[Clause]:
        facts = self._reading.facts
        best = np.argsort(-expectation.rouge([sentence.words for sentence in facts]).sum(axis=1), kind="stable")
        clauses: list[Clause] = []
        for number in sorted(best[:_FACT_SENTENCES].tolist()):
            fact = trimmed(facts[number], self._reading, expectation)
            clauses += _clauses(fact, [self._reading.slots.reveal(clause.hidden) for clause in fact.clauses], number)
        if len(clauses) <= _FACT_CLAUSES:
            return clauses
        promise = expectation.rouge([clause.hidden.words for clause in clauses]).sum(axis=1)
        start = int(np.convolve(promise, np.ones(_FACT_CLAUSES), "valid").argmax())
        return clauses[start : start + _FACT_CLAUSES]

    def _borrow(self, hidden: str, facts: Terms | None) -> str | None:
        if OPENING.match(hidden):
            return hidden if self._may_open and self._chinese else None
        text = self._outcomes.reword(self._reading.slots.refill(hidden) or "")
        if not text or is_chinese(text) != self._chinese or (facts is None and not self.gate.attested(hidden)):
            return None
        fits = self.gate.admits(hidden, facts) and self._outcomes.allow(text) and self.gate.passes(text)
        return text if fits else None


def _promising(expectation: Expectation, precedents: Precedents, usable: NDArray[np.bool_]) -> list[int]:
    chances = np.zeros(len(precedents.vocabulary) + 1, np.float32)
    chances[precedents.columns(expectation.terms)] = expectation.chances
    promise = precedents.views @ chances / (precedents.lengths + expectation.length)
    rows = np.flatnonzero(usable[precedents.owners])
    rows = rows[np.argsort(-promise[rows], kind="stable")[: 4 * _BORROWED_SENTENCES]]
    by_text = {precedents.sentences[row].hidden: row for row in rows.tolist()}
    return list(by_text.values())[:_BORROWED_SENTENCES]


def _clauses(sentence: Sentence, texts: Sequence[str | None], number: int) -> list[Clause]:
    parts = zip(texts, sentence.clauses, joints(sentence, of_facts=number >= 0), strict=True)
    return [Clause(text, hidden, number, place, joint) for place, (text, hidden, joint) in enumerate(parts)]
