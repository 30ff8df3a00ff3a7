"""The clauses that a proposal may be made of, and which of them can open it, follow each other and close it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glossator_models.revision.expectation import Expectation
from glossator_models.revision.grounding import Gate
from glossator_models.revision.names import ROLES
from glossator_models.revision.outcomes import Outcomes
from glossator_models.revision.precedents import Precedents
from glossator_models.revision.reading import (
    Floats,
    Reading,
    Sentence,
    Terms,
    bags,
    distinct,
    is_pair,
    joined,
    unit_rows,
)
from glossator_models.revision.words import is_chinese

_FACT_SENTENCES, _FACT_CLAUSES, _BORROWED_SENTENCES = 12, 160, 40
# From this likeness, two clauses say the same thing: one can stand in for the other, and they never meet.
_ALIKE = 0.5
OPENING = re.compile("(?:本院|法院|本庭)(?:经?审[理查]后?)?认为[，：,:]?$")
_PARTY = re.compile(rf"(?:⟨[^$⟩]*⟩|原、被告|双方|{ROLES})")
_WHEN = re.compile(r"\d{4}年|案发后|事故发生后|[归到]案后")
_CONSEQUENCE = re.compile("致|造成|导致|并|且|取得|得到")
_NEW_STEP = re.compile("并|且|后|随后|但|其中|经|现|同时|致")
_REPORTS = re.compile(
    "(?:[辩诉声]?称|主张|(?<!本院)认为|约定|载明|规定|要求|请求|内容为?|如下|提出|指出|显示)"
)
_LEADS_ON = re.compile(
    r"^(?:因(?!此|而)|由于|虽|尽管|如(?!实)|若|根据|依[据照]|按照|鉴于|关于|对于|为了?(?!此)|当(?!庭|场|[日天即])|经(?!.*(?:死亡|[轻重]伤|构成|责任))|"
    r"在(?!.*[了并])|自(?!愿|动|首)|截[至止]|综上|据此|另外?.?$|本案中)|"
    r"(?:[时后前中间许日月年分处下内称明定为是]|左右|凌晨|[上中下]午|晚上?|认为|指控|查)[，,]$|[：:]$"
)
_BACKWARD = re.compile(
    r"[（(]?[\d一二三四五六七八九十]+[、）).．]|[”；，）]|(?:上述|以上)事实|[并且]?有.*(?:证实|为证|佐证)"
)
_REPORT_OF_FACTS = re.compile(r".{0,14}(?:查明|指控|认定(?:的?事实)?(?:如下)?)[，：,:]$")


@dataclass(frozen=True)
class Clause:
    """`text` is as it would be shown, and None for a borrowed clause that cannot be said of this case."""

    text: str | None
    hidden: Sentence
    sentence: int
    """Its sentence's number in the facts; below zero for a sentence from elsewhere."""
    place: int
    opens: bool
    closes: bool
    leads_on: bool
    has_subject: bool
    reported: bool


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
        self._reading = reading
        self.gate, self._outcomes = Gate(reading, precedents), Outcomes(reading)
        # The opening formula belongs at the head of a view, once.
        self.may_open = gap == 0 and not OPENING.match(reading.draft[0].clauses[0].hidden)
        self._judged: dict[str, str | None] = {}
        self.clauses = self._fact_clauses(expectation)
        longest = max(self.clauses, key=lambda clause: len(clause.hidden.words))
        self.best_fact = [clause for clause in self.clauses if clause.sentence == longest.sentence]
        sources: list[tuple[Sentence, Terms | None]] = [(sentence, None) for sentence in written]
        for row in _promising(expectation, precedents, usable):
            sources.append((precedents.sentences[row], precedents.cases[precedents.owners[row]].fact_terms))
        for number, (sentence, facts) in enumerate(sources, 1):
            texts = [self._borrow(clause.hidden, facts) for clause in sentence.clauses]
            self.clauses += _clauses(sentence, texts, -number)

    def links(self) -> tuple[Floats, NDArray[np.bool_]]:
        """Per two clauses: how bold it is to put the second after the first (0 to 1, or infinite if it cannot be
        done), and whether they say the same thing."""
        sentence, place, opens, closes, leads_on, subject, reported = (
            np.array([getattr(clause, name) for clause in self.clauses])
            for name in ("sentence", "place", "opens", "closes", "leads_on", "has_subject", "reported")
        )
        terms = [clause.hidden.terms for clause in self.clauses]
        vocabulary = distinct(joined(terms))
        unit = unit_rows(bags(vocabulary, terms), np.append(np.where(is_pair(vocabulary), 0.5, 1.0), 0))
        likeness = (unit @ unit.T).toarray()
        same = sentence[:, None] == sentence
        step = place - place[:, None]
        adjacent = same & (step == 1)
        stated = sentence >= 0
        bold = np.full(likeness.shape, np.inf)

        # One clause stands in for its like, if the subject carries over as it did there.
        stands_in = (likeness >= _ALIKE) & (subject[:, None] == subject) & (leads_on[:, None] == leads_on)
        stands_in &= ~reported[:, None] & ~reported
        first, second = np.nonzero(adjacent)
        crossed = np.zeros_like(same)
        crossed[:, second] |= stands_in[:, first]
        crossed[first] |= stands_in[second]
        bold[crossed & ~same] = 0.6
        # A finished statement of the facts is followed by a later one that has its own subject.
        later = (sentence > sentence[:, None]) | (same & (step > 1))
        bold[later & (closes & stated & ~reported)[:, None] & opens & stated] = 1
        # Clauses are left out, unless the next one would lose its subject.
        subjects = np.cumsum(subject)
        keeps_subject = subject | (subjects - subjects[:, None] == 0)
        follows_on = np.array([bool(_CONSEQUENCE.match(clause.hidden.hidden)) for clause in self.clauses])
        skips = same & (step > 1) & ~leads_on[:, None] & ~reported & keeps_subject
        bold[skips & (~stated | opens | follows_on)] = 0.4
        formula = np.array([bool(OPENING.match(clause.hidden.hidden)) for clause in self.clauses])
        bold[formula[:, None] & opens & ~formula] = 0.2
        spaced = np.array([not is_chinese(clause.text or "") for clause in self.clauses])
        bold[spaced[:, None] | spaced] = np.inf
        bold[adjacent] = 0
        bold[:, formula] = np.inf
        return bold, (likeness >= _ALIKE) & ~adjacent

    def _fact_clauses(self, expectation: Expectation) -> list[Clause]:
        facts = self._reading.facts
        best = np.argsort(
            -expectation.rouge([sentence.words for sentence in facts]).sum(axis=1), kind="stable"
        )
        clauses: list[Clause] = []
        for number in sorted(best[:_FACT_SENTENCES].tolist()):
            texts = [self._reading.slots.reveal(clause.hidden) for clause in facts[number].clauses]
            clauses += _clauses(facts[number], texts, number)
        if len(clauses) <= _FACT_CLAUSES:
            return clauses
        promise = expectation.rouge([clause.hidden.words for clause in clauses]).sum(axis=1)
        start = int(np.convolve(promise, np.ones(_FACT_CLAUSES), "valid").argmax())
        return clauses[start : start + _FACT_CLAUSES]

    def _borrow(self, hidden: str, facts: Terms | None) -> str | None:
        if hidden not in self._judged:
            text = self._reading.slots.refill(hidden, borrowed=facts is not None)
            fits = (
                text
                and self._outcomes.allow(text)
                and self.gate.admits(hidden, facts)
                and self.gate.passes(text)
            )
            self._judged[hidden] = text if fits and (self.may_open or not OPENING.match(hidden)) else None
        return self._judged[hidden]


def _promising(expectation: Expectation, precedents: Precedents, usable: NDArray[np.bool_]) -> list[int]:
    chances = np.zeros(len(precedents.vocabulary) + 1, np.float32)
    chances[precedents.columns(expectation.terms)] = expectation.chances
    promise = precedents.views @ chances / (precedents.lengths + expectation.length)
    rows = np.flatnonzero(usable[precedents.owners])
    rows = rows[np.argsort(-promise[rows], kind="stable")[: 4 * _BORROWED_SENTENCES]]
    by_text = {precedents.sentences[row].hidden: row for row in rows.tolist()}
    return list(by_text.values())[:_BORROWED_SENTENCES]


def _clauses(sentence: Sentence, texts: Sequence[str | None], number: int) -> Iterator[Clause]:
    parts = [clause.hidden.strip() for clause in sentence.clauses]
    reported = False
    for place, (part, text) in enumerate(zip(parts, texts, strict=True)):
        before = parts[place - 1] if place else ""
        after = parts[place + 1] if place + 1 < len(parts) else ""
        subject = bool(_PARTY.match(part))
        heading = number >= 0 and bool(_REPORT_OF_FACTS.match(part)) and place == 0
        leads_on = bool(_LEADS_ON.search(part)) and bool(after)
        fresh = (
            not before
            or OPENING.match(before)
            or (number >= 0 and place == 1 and _REPORT_OF_FACTS.match(before))
        )
        opens = bool(fresh or subject or _WHEN.match(part)) and not (
            reported or heading or _BACKWARD.match(part)
        )
        ends = number >= 0 and (_PARTY.match(after) or _WHEN.match(after) or _NEW_STEP.match(after))
        closes = (not after and not part.endswith(("：", ":"))) or (
            bool(ends or part[-1:] in "；;") and not leads_on
        )
        yield Clause(text, sentence.clauses[place], number, place, opens, closes, leads_on, subject, reported)
        # What a party says, or a contract, must not come out as the court's own finding.
        reported = reported or (bool(_REPORTS.search(part)) and not heading and not OPENING.match(part))
