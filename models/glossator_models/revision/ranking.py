"""Comparing sentences, and ranking the candidates."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy.special import softmax

from glossator_models.revision.composing import Candidate
from glossator_models.revision.expectation import Expectation
from glossator_models.revision.reading import (
    Floats,
    Terms,
    bags,
    distinct,
    is_pair,
    with_pairs,
)

_PEER_SHARPNESS, _CENTRAL, _BOLD = 30, 0.1, 0.003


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


def rank(candidates: Sequence[Candidate], expectation: Expectation) -> list[Candidate]:
    """Best first: by the ROUGE that each can expect, its likeness to the other good ones, and how few its joins."""
    texts = [candidate.words for candidate in candidates]
    ones, twos = expectation.rouge(texts).T
    peers = softmax(_PEER_SHARPNESS * (ones + twos))
    boldness = np.array([candidate.boldness for candidate in candidates])
    expected = (2 * ones + twos) / 3
    # Where every candidate expects little, agreement must not outweigh that little.
    central = min(_CENTRAL, expected.max() / 2) * order_likeness(texts, texts) @ peers
    scores = expected + central - _BOLD * boldness
    return [candidates[number] for number in np.argsort(-scores, kind="stable")]
