"""Candidate sentences: the chains of clauses that can expect the most overlap with the missing one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glossator_models.revision.clauses import Clause, Pool
from glossator_models.revision.expectation import REPEAT, Expectation
from glossator_models.revision.reading import Terms, joined, presence
from glossator_models.revision.words import is_chinese

_BEAM, _MOST_CLAUSES, _CANDIDATES, _PLAIN = 144, 9, 120, 10
# What a word must add to be worth its place, as shares of the best plain sentence's rate: long and short chains.
_PRICES = (0.4, 0.55, 0.75)
# In shared words: what a bold join must gain.
_JOIN_COST = 0.25
_BOLDEST = 2.7


@dataclass(frozen=True)
class Candidate:
    clauses: Sequence[Clause]
    boldness: float

    @cached_property
    def words(self) -> Terms:
        return joined([clause.hidden.words for clause in self.clauses])

    @cached_property
    def text(self) -> str:
        parts = [clause.text or "" for clause in self.clauses]
        if not is_chinese("".join(parts)):
            return "".join(parts).strip()
        text = ""
        for clause, following in zip(self.clauses, [*self.clauses[1:], None], strict=True):
            part = (clause.text or "").strip()
            if following is None or (following.sentence, following.place) != (clause.sentence, clause.place + 1):
                # Statements from two sentences of the facts stay apart, so that one does not colour the other.
                apart = following and following.joints.opens and clause.sentence >= 0 and clause.joints.closes
                mark = "。" if following is None else "；" if apart and following.sentence != clause.sentence else "，"
                part = re.sub("[。！？，；：,;:]*$", "" if re.search("[。！？][”）]$", part) else mark, part, count=1)
            text += part.replace("。；", "；")
        return text


def compose(pool: Pool, expectation: Expectation) -> list[Candidate]:
    """The best chains, and the best sentences as they stand."""
    clauses = pool.clauses
    bold, alike = pool.links(), pool.repeats()
    usable = np.array([clause.text is not None for clause in clauses])
    bold[:, ~usable] = np.inf
    plain = _plain(clauses)
    chains = dict.fromkeys(plain, 0.0)
    sizes = np.array([len(clause.hidden.words) for clause in clauses])
    held = presence(expectation.terms, [clause.hidden.terms for clause in clauses])
    present = np.unique(held.indices)
    holds, chances = held[:, present].toarray(), expectation.chances[present].astype(np.float32)
    decay = 1 - holds * (1 - REPEAT * chances)
    rate = float((holds @ chances).sum() / (sizes.sum() + 1))
    if plain:
        rate = float(expectation.rouge([_words(clauses, chain) for chain in plain]).sum(axis=1).max())
    opens = np.where(usable & np.array([clause.joints.opens for clause in clauses]), 0.0, np.inf)
    # Copies of a borrowed clause differ only in what may follow them, and would crowd the beam.
    texts = [one.hidden.hidden.rstrip("，。；") if one.sentence < 0 else str(n) for n, one in enumerate(clauses)]
    wording = np.unique(texts, return_inverse=True)[1]
    bold, first = _merged(bold, wording)
    opens = np.where(first, _least(opens, wording), np.inf)
    closes = _least(np.array([not clause.joints.closes for clause in clauses]) * 1.0, wording) == 0

    for price in _PRICES:
        beam: list[tuple[int, ...]] = [()]
        scores, boldness, worth, cost = np.zeros(1), np.zeros(1), chances[None], opens[None]
        for _ in range(_MOST_CLAUSES):
            gains = scores[:, None] + worth @ holds.T - price * rate * sizes - _JOIN_COST * cost
            best = np.argsort(-gains, axis=None, kind="stable")[:_BEAM]
            rows, nexts = np.unravel_index(best[np.isfinite(gains.flat[best])], gains.shape)
            if not len(rows):
                break
            beam = [(*beam[row], int(following)) for row, following in zip(rows, nexts, strict=True)]
            scores, boldness = gains[rows, nexts], boldness[rows] + cost[rows, nexts]
            worth = worth[rows] * decay[nexts]
            cost = np.where([alike[list(chain)].any(axis=0) for chain in beam], np.inf, bold[nexts])
            cost[cost + boldness[:, None] > _BOLDEST] = np.inf
            chains |= {chain: value for chain, value in zip(beam, boldness, strict=True) if closes[chain[-1]]}

    found = [Candidate([clauses[n] for n in chain], value) for chain, value in chains.items()]
    found = list({candidate.words.tobytes(): candidate for candidate in reversed(found)}.values())
    order = np.argsort(-expectation.rouge([candidate.words for candidate in found]).sum(axis=1), kind="stable")
    ranked = [found[n] for n in order if len(found[n].words)]
    ranked = ranked[:_CANDIDATES] + [one for one in ranked[_CANDIDATES:] if not one.boldness][:_PLAIN]
    # A join could form a name or a number that neither clause holds.
    ranked = [one for one in ranked if not one.boldness or pool.gate.passes(one.text)]
    return ranked or [Candidate(pool.last_resort, 0)]


def _plain(clauses: Sequence[Clause]) -> list[tuple[int, ...]]:
    """Each sentence from its first opening clause to its end, if all of that can be used."""
    sentences: dict[int, list[int]] = {}
    for number, clause in enumerate(clauses):
        if clause.joints.opens or clause.sentence in sentences:
            sentences.setdefault(clause.sentence, []).append(number)
    return [
        tuple(chain)
        for chain in sentences.values()
        if clauses[chain[-1]].joints.closes and all(clauses[n].text is not None for n in chain)
    ]


def _words(clauses: Sequence[Clause], chain: Sequence[int]) -> Terms:
    return joined([clauses[n].hidden.words for n in chain])


def _least(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each row replaced by the least of its group's rows."""
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    return np.asarray(np.minimum.reduceat(values[order], starts)[groups])


def _merged(bold: np.ndarray, wording: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The links with each wording's first clause standing for all its copies, and which clauses those are."""
    first = np.zeros(len(wording), bool)
    first[np.unique(wording, return_index=True)[1]] = True
    return np.where(first, _least(_least(bold, wording).T, wording).T, np.inf), first
