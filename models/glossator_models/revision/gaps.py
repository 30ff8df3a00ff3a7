"""Where a draft lacks a sentence, if anywhere: the evidence about each gap between its sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from glossator_models.revision.boosting import Table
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

CUE_COLUMNS = 1 << 18
_NEIGHBOURS = 40
_EDGE = Sentence("⟨edge#1⟩")
# How much it counts that two views both begin, or both end, at a place.
_EDGE_LIKENESS = 0.4


@dataclass(frozen=True)
class Alignment:
    """The sentences of like precedents, laid against a draft."""

    rows: NDArray[np.intp]
    weights: Floats
    novelty: Floats
    """How little each resembles any sentence of the draft."""
    support: Floats
    """How much of each the facts hold."""
    before: Floats
    """Per sentence and gap, the likeness of what comes before the one and the other. `after` is its mirror."""
    after: Floats
    likeness: Floats
    """Per sentence, the likeness to each sentence of the draft."""

    @classmethod
    def of(cls, reading: Reading, precedents: Precedents, usable: NDArray[np.bool_]) -> "Alignment":
        cases, nearness = precedents.nearest(reading, None, usable, _NEIGHBOURS)
        rows = joined([np.arange(*precedents.starts[case : case + 2]) for case in cases])
        owners = precedents.owners[rows]
        weights = np.repeat(nearness**3 / ((nearness**3).sum() + 1e-9), np.diff(precedents.starts)[cases])
        theirs = precedents.views[rows]
        vocabulary, places = np.unique(theirs.indices, return_inverse=True)
        idf = np.sqrt(np.append(precedents.idf[vocabulary], precedents.idf[-1]))
        theirs = unit_rows(csr_array((theirs.data, places, theirs.indptr), (len(rows), len(idf))), idf)
        own = [precedents.columns(sentence.terms) for sentence in reading.draft]
        norms = np.sqrt([precedents.idf[terms].sum() + 1e-9 for terms in own])
        likeness = theirs @ (bags(vocabulary, own).toarray() * idf).T / norms
        stated = bags(vocabulary, [precedents.columns(reading.fact_terms)]).toarray()[0]
        before = np.pad(np.roll(likeness, 1, axis=0), ((0, 0), (1, 0)))
        after = np.pad(np.roll(likeness, -1, axis=0), ((0, 0), (0, 1)))
        first, last = rows == precedents.starts[owners], rows + 1 == precedents.starts[owners + 1]
        before[first], after[last] = 0, 0
        before[first, 0] = after[last, -1] = _EDGE_LIKENESS
        return cls(rows, weights, 1 - likeness.max(axis=1), theirs.power(2) @ stated, before, after, likeness)

    def fit(self) -> Floats:
        """Per sentence and gap, how well the sentence would fill the gap."""
        worth = self.weights * self.novelty**3 * (self.support + 0.1)
        return worth[:, None] * (self.before + self.after + 4 * self.before * self.after) ** 2


def cues(reading: Reading) -> csr_array:
    """Per gap, the wording around it, hashed for a linear model."""
    sentences = [_EDGE, *reading.draft, _EDGE]
    words = [sentence.terms[~is_pair(sentence.terms)] for sentence in sentences]
    rows = []
    for gap in range(len(reading.draft) + 1):
        before, after = sentences[gap].words, sentences[gap + 1].words
        heads = before[:1].sum() * 31 + after[:1]
        parts = [words[gap], words[gap + 1], before[:2], before[-3:], after[:1], after[:4], after[-2:], heads]
        parts += [before[-1:].sum() * 31 + after[:1], after[:2].sum(keepdims=True)]
        parts.append(np.intersect1d(words[gap], words[gap + 1], assume_unique=True))
        rows.append(joined([(part // 2 + kind * 7919) % CUE_COLUMNS for kind, part in enumerate(parts)]))
    # Long sentences have many words, and must not drown the few that open and close them.
    sizes = np.array([len(row) for row in rows])
    values = np.repeat((sizes + 20.0) ** -0.5, sizes)
    return csr_array((values, joined(rows), np.cumsum([0, *sizes])), (len(rows), CUE_COLUMNS))


def gap_table(reading: Reading, precedents: Precedents, alignment: Alignment) -> Table:
    """One row per gap. The prior is the log-odds that a sentence is missing there."""
    size = len(reading.draft)
    gap = np.arange(size + 1)
    vocabulary = distinct(joined([reading.fact_terms, reading.draft_terms]))
    known = np.append(precedents.columns(vocabulary), -1)
    single = np.append(~is_pair(vocabulary), False)
    facts, draft = (bags(vocabulary, [s.terms for s in part]) for part in (reading.facts, reading.draft))
    stated, used = facts.sum(axis=0) > 0, draft.sum(axis=0) > 0
    idf = np.sqrt(precedents.idf[known])
    unit_facts, unit_draft = unit_rows(facts, idf), unit_rows(draft, idf)
    echo = (unit_draft @ unit_facts.T).toarray()
    plain = (unit_rows(draft, single * 1.0) @ unit_rows(facts, single * 1.0).T).toarray().max(axis=1)
    among = (unit_draft @ unit_draft.T).toarray()
    seen, added = precedents.counts[:, :, known]
    # How likely a view is to take up each term, given that the facts hold it.
    taken_up = (added[1] + seen[3] + 0.2) / (seen[1] + seen[3] + 1)
    owed = taken_up**2 * (stated & ~used)
    sizes = facts @ single + 10
    unused = (facts @ owed) / sizes
    first_use = np.full(len(known), size)
    np.minimum.at(first_use, draft.indices, np.repeat(np.arange(size), np.diff(draft.indptr)))
    fresh = np.bincount(first_use, single * idf, size + 1)[:size] / (draft @ (single * idf) + 1)

    features: dict[str, ArrayLike] = {
        "gap": gap,
        "from_end": size - gap,
        "share": gap / size,
        "sentences": size,
    }
    for name, values in {
        "length": np.array([len(sentence.words) for sentence in reading.draft]),
        "echo": echo.max(axis=1),
        "plain_echo": plain,
        "echo_place": (echo.argmax(axis=1) + 0.5) / len(reading.facts),
        "echo_unused": echo @ unused / (echo.sum(axis=1) + 1e-6),
        "stated": unit_draft.power(2) @ stated,
        "fresh": fresh,
        "familiar": alignment.likeness.max(axis=0, initial=0),
    }.items():
        padded = np.pad(values.astype(float), 1, constant_values=np.nan)
        features |= {f"{name}_before": padded[:-1], f"{name}_after": padded[1:], f"{name}_most": values.max()}
    features |= {
        "cohesion": np.pad(np.diagonal(among, 1), 1, constant_values=np.nan),
        "best_echo_offset": gap - plain.argmax(),
        "stated_so_far": np.append(0, np.cumsum(draft @ stated)) / ((draft @ stated).sum() + 1),
        "owed": owed.sum(),
        "owed_most": np.sort(owed)[-5:].sum(),
        "owed_share": owed.sum() / ((taken_up**2 * stated).sum() + 1e-6),
        "unused": unused.max(),
        "unused_place": unused.argmax() / len(unused),
        "facts": sizes.sum(),
        "opens": _opens(reading, precedents, alignment),
    }
    votes = _votes(alignment, precedents)
    for name, values in votes.items():
        features |= {name: values, f"{name}_share": values / (values.sum() + 1e-9), f"{name}_most": values.max()}
    # Untrained: a sentence is missing if none echoes the facts or if an amount goes untold, and it belongs inside
    # the draft, after a sentence about the facts. Precedents that part or join the same two sentences outweigh that.
    untold = not np.isin(reading.amount_terms, reading.draft_terms).all()
    lack = np.clip(4 * (0.45 - plain.max()), -3, 1.5) + 1.6 * untold - 0.6
    place = 2 * np.append(0, plain) - 0.05 * np.minimum(gap, 20) - 2.0 * (gap == 0) - 1.5 * (gap == size)
    precedent = np.log((votes["added_apart"] + 0.005) / (votes["adjacent"] + 0.005))
    return Table.of(features, place - np.logaddexp.reduce(place) + lack + precedent)


def with_cue(table: Table, cue: Floats, sizes: Sequence[int]) -> Table:
    """The table of drafts with `sizes` gaps, and the linear model's score for each gap and its draft."""
    starts = np.cumsum([0, *sizes[:-1]])
    total = np.repeat(np.logaddexp.reduceat(cue, starts), sizes)
    extra = np.column_stack([cue, cue - total, total, np.repeat(cue[starts], sizes)]).astype(np.float32)
    names = [*table.names, "cue", "cue_share", "cue_total", "cue_first"]
    return Table(names, np.hstack([table.features, extra]), table.prior)


def missing_chance(odds: Floats) -> float:
    """The probability that any gap lacks a sentence. The slope and the shift were set on training cases."""
    return float(expit(1.3 * (np.logaddexp.reduce(odds) + 0.5)))


def _votes(alignment: Alignment, precedents: Precedents) -> dict[str, Floats]:
    fit = alignment.fit()
    added = np.isin(alignment.rows, precedents.added)
    itself = np.pad(alignment.likeness, ((0, 0), (1, 0)))
    return {
        "fit": fit.sum(axis=0),
        "best_fit": fit.max(axis=0, initial=0),
        "added_fit": fit[added].sum(axis=0),
        "added_before": (alignment.weights * added) @ alignment.before**2,
        "added_after": (alignment.weights * added) @ alignment.after**2,
        "added_apart": (alignment.weights * added * alignment.novelty) @ (alignment.before * alignment.after) ** 2,
        "apart": alignment.weights @ (alignment.before * alignment.after) ** 2,
        "adjacent": alignment.weights @ (itself * alignment.after) ** 2,
    }


def _opens(reading: Reading, precedents: Precedents, alignment: Alignment) -> float:
    """The share of like precedents whose view opens with the draft's first word."""
    first: Terms = reading.draft[0].words[:1]
    opening = np.isin(alignment.rows, precedents.starts)
    same = [np.array_equal(precedents.sentences[row].words[:1], first) for row in alignment.rows[opening]]
    return float(alignment.weights[opening] @ np.array(same, float))
