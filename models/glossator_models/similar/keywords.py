"""How much of a query's rare wording each row has: its names, terms of art and subject."""

import numpy as np
from scipy.sparse import csr_array

from glossator_models.documents import Vectors
from glossator_models.index import SentenceIndex

_RARE_SHARE = 0.04
_RARE_COUNT = 20


def keyword_shares(index: SentenceIndex, wording: csr_array, own: int) -> Vectors:
    """Queries by all rows, from 0 to 1. A word or pair counts by the square of its inverse frequency.

    `own` is 1 if the queries are rows of the index, where each of their words occurs once for that reason alone.
    """
    shares = np.zeros((wording.shape[0], index.size), np.float32)
    counts = np.sum([segment.postings.counts(wording.indices) for segment in index.segments], axis=0)
    queries = np.repeat(np.arange(len(shares)), np.diff(wording.indptr))
    weights = np.log((index.size + 1) / np.maximum(counts, 1)) ** 2 * (counts > own)
    # At least the weight of one fairly rare word, or a query with none would give its all to a full stop.
    weights /= np.maximum(np.bincount(queries, weights, len(shares)), np.log(index.size + 1) ** 2 / 4)[queries]
    # Common words count for little and occur in many rows, so they are not worth looking up.
    rare = (counts > own) & (counts <= max(_RARE_SHARE * index.size, _RARE_COUNT))
    for segment, first in zip(index.segments, index.first_rows, strict=False):
        rows, lengths = segment.postings.rows(wording.indices[rare])
        cells = np.repeat(queries[rare] * index.size + first, lengths) + rows
        np.add.at(shares.ravel(), cells, np.repeat(weights[rare].astype(np.float32), lengths))
    return shares
