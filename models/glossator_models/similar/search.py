"""The sentences most like a given one."""

from typing import NamedTuple

import numpy as np

from glossator_models.documents import EncodedDocument, Vectors
from glossator_models.index import SentenceIndex
from glossator_models.index.texts import Mask


class Neighbour(NamedTuple):
    """`score` is from 0 to 1, and 1 only for an identical sentence."""

    row: int
    score: float


def similar_sentences(
    index: SentenceIndex,
    query: int | EncodedDocument,
    top: int = 20,
    *,
    allowed: Mask | None = None,
    containing: str = "",
    beliefs: Vectors | None = None,
    distinct: bool = False,
) -> list[Neighbour]:
    """The `top` rows most like the query, best first. A query's own row is left out."""
    allowed = index.live.copy() if allowed is None else allowed & index.live
    if isinstance(query, EncodedDocument):
        vector = query.vectors[:1]
    else:
        vector, allowed[query] = index.vectors([query]), False
    rows, cosines = index.nearest(vector, int(allowed.sum()), allowed)
    found: dict[object, Neighbour] = {}
    for row, cosine in zip(rows[0].tolist(), cosines[0].tolist(), strict=True):
        if len(found) == top:
            break
        if containing.casefold() in (text := index.text(row)).casefold():
            found.setdefault(text if distinct else row, Neighbour(row, round(max(cosine, 0), 4)))
    return list(found.values())
