"""The evidence by which candidate sentences are ranked."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from glossator_models.revision.boosting import Table
from glossator_models.revision.composing import Candidate
from glossator_models.revision.expectation import Expectation
from glossator_models.revision.precedents import Likes, Precedents
from glossator_models.revision.reading import (
    Floats,
    Reading,
    Terms,
    bags,
    distinct,
    is_pair,
    joined,
    with_pairs,
)

_VOTERS = 30


def order_likeness(these: Sequence[Terms], those: Sequence[Terms]) -> Floats:
    """ROUGE-L between each of these and each of those, given as their words."""
    rows, columns = ([words.tolist() for words in texts] for texts in (these, those))
    return cdist(rows, columns, scorer=Indel.normalized_similarity).reshape(len(these), len(those))


def quality(texts: Sequence[Terms], truth: Terms) -> Floats:
    """Per text, ROUGE-1, ROUGE-2 and ROUGE-L with `truth`."""
    vocabulary = distinct(with_pairs(truth))
    counts = bags(vocabulary, [with_pairs(words) for words in (truth, *texts)]).toarray()[:, :-1]
    shared = np.minimum(counts[1:], counts[0])
    sizes = np.array([len(words) for words in texts]) + len(truth)
    pair = is_pair(vocabulary)
    ones = 2 * shared[:, ~pair].sum(axis=1) / np.maximum(sizes, 1)
    twos = 2 * shared[:, pair].sum(axis=1) / np.maximum(sizes - 2, 1)
    return np.column_stack([ones, twos, order_likeness(texts, [truth])[:, 0]])


def candidate_table(
    candidates: Sequence[Candidate],
    reading: Reading,
    gap: int,
    expectation: Expectation,
    precedents: Precedents,
    likes: Likes,
) -> Table:
    """One row per candidate. The prior is the ROUGE that it can expect, less a little for each bold join."""
    texts = [candidate.words for candidate in candidates]
    sizes = np.array([len(words) for words in texts])
    ones, twos = expectation.rouge(texts).T
    boldness = np.array([candidate.boldness for candidate in candidates])
    stated = [sum(len(c.hidden.words) for c in candidate.clauses if c.sentence >= 0) for candidate in candidates]
    voters = [precedents.sentences[row].words for row in precedents.added[likes.rows[:_VOTERS]]]
    weights = likes.likeness[:_VOTERS] ** 4
    votes = order_likeness(texts, voters)
    told = order_likeness(texts, [sentence.words for sentence in reading.draft])
    around = np.pad(told, ((0, 0), (1, 1)))
    peers = np.exp(30 * (ones + twos - (ones + twos).max()))
    chances = np.split(expectation.chance(joined(texts)), np.cumsum(sizes)[:-1])
    prior = (2 * ones + twos) / 3 - 0.003 * boldness
    features = {
        "expected": prior,
        "expected_words": ones,
        "expected_pairs": twos,
        "behind": prior - prior.max(),
        "size": sizes,
        "size_ratio": sizes / expectation.length,
        "size_among": sizes / np.median(sizes + 1),
        "clauses": [len(candidate.clauses) for candidate in candidates],
        "sources": [len({clause.sentence for clause in candidate.clauses}) for candidate in candidates],
        "boldness": boldness,
        "stated": np.array(stated) / (sizes + 1e-9),
        "unlikely": [np.count_nonzero(values < 0.03) / (len(values) + 1) for values in chances],
        "opening": [values[:2].sum() for values in chances],
        "closing": [values[-2:].sum() for values in chances],
        "vote": votes @ weights / (weights.sum() + 1e-9),
        "best_vote": votes.max(axis=1, initial=0),
        "told": told.max(axis=1),
        "before": around[:, gap],
        "after": around[:, gap + 1],
        "central": order_likeness(texts, texts) @ peers / peers.sum(),
    }
    for name in ("vote", "told", "central", "opening", "closing"):
        features[f"{name}_among"] = np.array(features[name]) - np.mean(features[name])
    return Table.of(features, prior)
