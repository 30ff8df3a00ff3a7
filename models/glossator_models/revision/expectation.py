"""Which terms the missing sentence is likely to hold, and the overlap that a candidate can expect with it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import logit

from glossator_models.revision.boosting import Table
from glossator_models.revision.gaps import Alignment
from glossator_models.revision.precedents import IDENTICAL, Likes, Precedents, state_counts
from glossator_models.revision.reading import (
    WORD_BITS,
    Floats,
    Reading,
    Terms,
    bags,
    columns,
    distinct,
    is_pair,
    joined,
    presence,
    unit_rows,
    with_pairs,
)

_BORROWED_TERMS = 300
# How often the missing sentence holds a word, then a pair, that is in: neither text, the facts, the draft, both.
_BASE_RATES = np.array([[0.01, 0.06, 0.05, 0.25], [0.003, 0.025, 0.015, 0.12]])
_MANY = 100
_RECURRING = 100
_TYPICAL_FACTS = 150
_TYPICAL_LENGTH = 30
# A guess at the full length makes proposals too long, for ROUGE on training cases as for a reader.
_BREVITY = 0.65
# The chance of a further occurrence, as a share of the chance of the one before, times the chance of the first.
REPEAT = 0.3


@dataclass(frozen=True)
class Expectation:
    """The chance that the missing sentence holds each term, and the number of words to reckon with."""

    terms: Terms
    chances: Floats
    length: float

    def chance(self, terms: Terms) -> Floats:
        return np.append(self.chances, 0)[columns(self.terms, terms)]

    def overlaps(self, texts: Sequence[Terms]) -> Floats:
        """Per text, given as its words, the expected number of shared words and of shared pairs."""
        counts = bags(self.terms, [with_pairs(words) for words in texts])
        chance = np.append(self.chances, 0)[counts.indices]
        ratio = REPEAT * chance
        counts.data = chance * (1 - ratio**counts.data) / (1 - ratio)
        pair = np.append(is_pair(self.terms), False)
        return np.asarray(counts @ np.column_stack([~pair, pair]))

    def rouge(self, texts: Sequence[Terms]) -> Floats:
        """Per text, the expected ROUGE-1 and ROUGE-2."""
        sizes = np.array([len(words) for words in texts])[:, None]
        return np.asarray(2 * self.overlaps(texts) / (sizes + self.length))


def expect(terms: Terms, chances: Floats, likes: Likes, precedents: Precedents) -> Expectation:
    """The length comes half from like precedents and half from the words that are expected."""
    weights = likes.likeness**4
    theirs = np.log(precedents.lengths[precedents.added[likes.rows]] + 1)
    usual = np.exp((weights @ theirs + 0.01 * np.log(_TYPICAL_LENGTH)) / (weights.sum() + 0.01))
    length = float(usual + 1.5 * chances[~is_pair(terms)].sum()) / 2 + 1
    return Expectation(terms, chances, _BREVITY * length)


def term_table(
    reading: Reading, gap: int, precedents: Precedents, likes: Likes, alignment: Alignment
) -> tuple[Terms, Table]:
    """The terms worth a guess, and a row for each. The prior is the log-odds that the sentence holds it."""
    near = likes.likeness**4 / ((likes.likeness**4).sum() + 1e-9)
    fit = alignment.fit()[:, gap]
    targets, aligned = precedents.views[precedents.added[likes.rows]], precedents.views[alignment.rows]
    borrowed = _most_voted([(targets, near + np.maximum(likes.weights, 0)), (aligned, fit / (fit.sum() + 1e-9))])
    draft_words = reading.draft_terms[~is_pair(reading.draft_terms)]
    around = [sentence.terms for sentence in reading.draft[max(0, gap - 1) : gap + 1]]
    terms = distinct(joined([reading.fact_terms, draft_words, *around, precedents.vocabulary[borrowed]]))
    known, pair = precedents.columns(terms), is_pair(terms)
    facts = presence(terms, [sentence.terms for sentence in reading.facts])
    draft = presence(terms, [sentence.terms for sentence in reading.draft])
    in_facts, in_draft = (np.bincount(part.indices, minlength=len(terms)) for part in (facts, draft))
    state = (in_facts > 0) + 2 * (in_draft > 0)
    every = np.arange(len(terms))

    seen, added = precedents.counts[:, :, known]
    crowding = min(1.0, _TYPICAL_FACTS / (np.count_nonzero(in_facts[~pair]) + 1)) ** 0.5
    base = _BASE_RATES[pair.astype(int), state] * crowding
    rate = (added[state, every] + 8 * base) / (seen[state, every] + 8)
    theirs = [matrix[:, known] for matrix in (precedents.facts[likes.rows], precedents.drafts[likes.rows], targets)]
    near_seen, near_added = state_counts(theirs[0], theirs[1], theirs[2], near)
    near_rate = (near_added[state, every] + 0.05 * rate) / (near_seen[state, every] + 0.05)
    ridge = likes.weights @ theirs[2]
    aligned = aligned[:, known]
    idf = precedents.idf[known]
    edges = int(gap == 0), int(gap == len(reading.draft))
    sides = np.pad(draft[max(0, gap - 1) : gap + 1].toarray(), (edges, (0, 0)))
    features: dict[str, ArrayLike] = {
        "pair": pair,
        "in_facts": in_facts,
        "in_draft": in_draft,
        "before": sides[0],
        "after": sides[1],
        "earlier": draft[:gap].sum(axis=0),
        "idf": idf,
        "rate": rate,
        "any_rate": (added.sum(axis=0) + 0.01) / (len(precedents) + 1),
        "taken_up": (added[1] + seen[3] + 0.2) / (seen[1] + seen[3] + 1),
        "near_rate": near_rate,
        "near_state": near_seen[state, every],
        "near_vote": near_added.sum(axis=0),
        "near_view": near_seen[2:].sum(axis=0) + near_added[:2].sum(axis=0),
        "ridge": ridge,
        "fit_vote": fit @ aligned / (fit.sum() + 1e-9),
        "novel_vote": (alignment.weights * alignment.novelty**3 * (alignment.support + 0.1)) @ aligned,
        "first": gap == 0,
        "share": gap / len(reading.draft),
        "crowding": len(reading.fact_terms),
        "nearest": likes.likeness.max(initial=0),
    }
    # The nearest of a few precedents count only if they are very near.
    trust = max(min(1, len(precedents) / _MANY), (likes.likeness.max(initial=0) / IDENTICAL) ** 2)
    guess = rate + trust * (near_rate + np.clip(ridge, 0, 1) - 2 * rate) / 3
    # A pair is as likely as its words allow.
    for side, words in (("left", terms >> WORD_BITS), ("right", terms & ((1 << WORD_BITS) - 1))):
        places = np.where(pair, columns(terms, words), len(terms))
        features[f"{side}_guess"] = np.append(guess, np.nan)[places]
        features[f"{side}_in_facts"] = np.append(in_facts, np.nan)[places]
    context = _context(reading, terms, facts, draft, sides, guess, np.sqrt(idf))
    # Untrained: the sentence takes up a fact that bears on its neighbours and that no sentence has told yet.
    lift = 2 * context["sentence_near"] + context["clause_used"] - 9 * context["sentence_told"] ** 2 - 0.4
    lift += 0.5 * context["sentence_untold"] + 0.5 * context["clause_untold"]
    # In long facts, the wording that recurs page after page is not what the draft lacks.
    lift -= np.log(np.maximum(1, in_facts / _RECURRING))
    prior = logit(np.clip(guess, 1e-3, 0.95)) + np.where(in_facts > 0, lift, 0)
    return terms, Table.of(features | context, prior)


def _most_voted(ballots: Sequence[tuple[csr_array, Floats]]) -> NDArray[np.intp]:
    known = joined([matrix.indices for matrix, _ in ballots])
    weights = np.concatenate([np.repeat(weight, np.diff(matrix.indptr)) for matrix, weight in ballots])
    known, places = np.unique(known, return_inverse=True)
    return known[np.argsort(-np.bincount(places, weights), kind="stable")[:_BORROWED_TERMS]]


def _context(
    reading: Reading,
    terms: Terms,
    facts: csr_array,
    draft: csr_array,
    sides: Floats,
    guess: Floats,
    idf: Floats,
) -> dict[str, Floats]:
    """Per term, the best that can be said of any sentence or clause of the facts that holds it."""
    clauses = presence(terms, [clause.terms for sentence in reading.facts for clause in sentence.clauses])
    used = draft.sum(axis=0) > 0
    unit_draft = unit_rows(draft, idf)
    near = sides * idf / (np.linalg.norm(sides * idf, axis=1, keepdims=True) + 1e-9)
    features: dict[str, Floats] = {}
    for name, matrix in (("sentence", facts), ("clause", clauses)):
        unit, sizes = unit_rows(matrix, idf), np.diff(matrix.indptr)
        before, after = (unit @ near.T).T
        promise = matrix @ guess / (sizes + 6)
        place = (np.arange(len(sizes)) + 1) / len(sizes)
        values = {
            "promise": promise,
            "promise_share": promise / (promise.max() + 1e-9),
            "promise_around": np.convolve(np.pad(promise, 1), [1, 0, 1], "valid"),
            "used": unit.power(2) @ used,
            "told": (unit @ unit_draft.T).toarray().max(axis=1),
            "near": before + after,
            "follows": np.append(0, before[:-1]),
            "leads": np.append(after[1:], 0),
            "untold": matrix @ (np.isin(terms, reading.amount_terms) & ~used) > 0,
            "size": sizes,
            "place": place,
        }
        for feature, value in values.items():
            best = np.zeros(len(terms))
            np.maximum.at(best, matrix.indices, np.repeat(value.astype(float), sizes))
            features[f"{name}_{feature}"] = best
    return features
