"""How similar two sentences are: the one definition that every search ranks by."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from glossator_models.documents import EncodedDocument, Vectors
from glossator_models.index import SentenceIndex
from glossator_models.index.texts import Rows, digests
from glossator_models.similar.keywords import keyword_shares
from glossator_models.similar.lens import MEANING, ROLE, SECTION, WIDTH, WORDING, unit_wording
from glossator_models.similar.profiles import Profiles

_TRUSTED_NEIGHBOURS = 2_000
_BELOW_ONE = 0.9998


@dataclass(frozen=True)
class Weights:
    """`rewording` weighs a steep function of meaning and wording, which lifts near copies above all else."""

    meaning: float = 0.4
    wording: float = 0.7
    keywords: float = 1.0
    rewording: float = 6.0
    role: float = 0.8
    section: float = 2.2
    position: float = 0.5
    label: float = 3.5

    def by_column(self) -> Vectors:
        """The weight of each column of a profile."""
        weights = np.empty(WIDTH, np.float32)
        weights[MEANING], weights[WORDING] = self.meaning, self.wording
        weights[ROLE], weights[SECTION] = self.role, self.section
        return weights

    def suited_to(self, index: SentenceIndex) -> "Weights":
        """Where few sentences have neighbours, what a lens finds is mostly chance, and the text itself decides."""
        trust = min(1, Profiles.of(index).basis.neighbours / _TRUSTED_NEIGHBOURS)
        return replace(self, role=self.role * trust, section=self.section * trust, position=self.position * trust)


IN_A_DOCUMENT = Weights()
FREE_TEXT = Weights(meaning=1.2, keywords=3, role=0, section=0, position=0, label=0.5)
"""Typed text has no surroundings, and is as often a few keywords as a sentence with a role."""


@dataclass(frozen=True)
class Sentences:
    """What scoring needs of some queries or candidates. `documents` holds the first row of each one's own."""

    rows: Rows
    documents: Rows
    digests: NDArray[np.uint64]
    vectors: Vectors
    meaning: Vectors
    wording: csr_array
    profiles: Vectors
    positions: Vectors

    @classmethod
    def from_rows(cls, index: SentenceIndex, rows: Rows) -> "Sentences":
        profiles = Profiles.of(index)
        vectors = index.vectors(rows)
        return cls(
            rows,
            index.document_bounds(rows)[0],
            index.digests(rows),
            vectors,
            profiles.basis.lens.meaning(vectors),
            unit_wording(index.wording(rows)),
            profiles.take(index, rows),
            profiles.positions[rows],
        )

    @classmethod
    def from_text(cls, index: SentenceIndex, text: EncodedDocument) -> "Sentences":
        lens = Profiles.of(index).basis.lens
        nowhere = np.full(len(text.vectors), -1)
        return cls(
            nowhere,
            nowhere,
            digests(text.document.sentences),
            text.vectors,
            lens.meaning(text.vectors),
            unit_wording(text.wording),
            lens.describe(text.vectors, text.wording),
            np.zeros(len(nowhere), np.float32),
        )

    def only(self, number: int) -> "Sentences":
        return Sentences(**{name: values[number : number + 1] for name, values in vars(self).items()})


@dataclass(frozen=True)
class Queries:
    """`keywords` is queries by all rows. `beliefs` are the queries' own, and `row_beliefs` those of all rows."""

    sentences: Sentences
    keywords: Vectors
    beliefs: Vectors | None = None
    row_beliefs: Vectors | None = None

    @classmethod
    def from_rows(cls, index: SentenceIndex, rows: Rows, beliefs: Vectors | None) -> "Queries":
        sentences = Sentences.from_rows(index, rows)
        own = None if beliefs is None else beliefs[rows]
        return cls(sentences, keyword_shares(index, sentences.wording, own=1), own, beliefs)

    @classmethod
    def from_text(cls, index: SentenceIndex, text: EncodedDocument) -> "Queries":
        return cls(Sentences.from_text(index, text), keyword_shares(index, text.wording, own=0))

    def only(self, number: int) -> "Queries":
        one = slice(number, number + 1)
        beliefs = None if self.beliefs is None else self.beliefs[one]
        return Queries(self.sentences.only(number), self.keywords[one], beliefs, self.row_beliefs)


def coordinates(index: SentenceIndex, rows: Rows | None = None) -> Vectors:
    """A point for each row, for plots and clusters. Their products are close to the rows' similarities."""
    points = Profiles.of(index).take(index, np.arange(index.size) if rows is None else rows)
    points *= np.sqrt(IN_A_DOCUMENT.suited_to(index).by_column())
    return points


def add_other_terms(total: Vectors, queries: Queries, rows: Rows | slice, positions: Vectors, weights: Weights) -> None:
    """Add to `total`, queries by `rows`, the terms that are not products of vectors: keywords, place and label."""
    total += weights.keywords * queries.keywords[:, rows]
    distance = queries.sentences.positions[:, None] - positions
    np.abs(distance, out=distance)
    distance *= weights.position
    total -= distance
    if queries.beliefs is not None and queries.row_beliefs is not None:
        # The chance that the two have the same label.
        total += (weights.label * queries.beliefs) @ queries.row_beliefs[rows].T


def merits(queries: Queries, candidates: Sentences, weights: Weights) -> Vectors:
    """Queries by candidates, the value to rank by.

    It is above 1 for identical sentences, and only for them. Of those, the ones in other documents come first.
    """
    seeds = queries.sentences
    meaning = seeds.meaning @ candidates.meaning.T
    wording = _shared_wording(seeds.wording, candidates.wording)
    learnt = slice(ROLE.start, SECTION.stop)
    weighted = (seeds.profiles * weights.by_column())[:, learnt]
    total: Vectors = weighted @ candidates.profiles[:, learnt].T
    everyone = len(candidates.rows) == queries.keywords.shape[1]
    add_other_terms(total, queries, slice(None) if everyone else candidates.rows, candidates.positions, weights)
    total += weights.meaning * meaning
    total += weights.wording * wording
    closeness = np.maximum(meaning + wording, 0) / 2
    closeness *= closeness
    total += weights.rewording * closeness * closeness

    # A query's similarity to itself, so that 1 means the same for every query.
    own = np.einsum("ij,ij->i", weighted, seeds.profiles[:, learnt])
    own += weights.meaning + weights.wording + weights.rewording + weights.keywords * queries.keywords.max(axis=1)
    if queries.beliefs is not None:
        own += weights.label * queries.beliefs.max(axis=1, initial=0)
    total /= own[:, None]
    np.minimum(total, _BELOW_ONE, out=total)
    query, twin = np.divmod(np.flatnonzero(seeds.digests[:, None] == candidates.digests), len(candidates.rows))
    total[query, twin] += 2 + 2 * (seeds.documents[query] != candidates.documents[twin])
    return total


def scores(merit: Vectors) -> list[float]:
    """Merits as people see them, from 0 to 1. The root spreads the many sentences that are not near copies."""
    found: list[float] = np.sqrt(merit.astype(float).clip(0, 1)).round(4).tolist()
    return found


def _shared_wording(queries: csr_array, candidates: csr_array) -> Vectors:
    # Narrowed to the columns that the queries use, the queries can be dense, and the product is then quick.
    used = np.unique(queries.indices)
    places = np.zeros(queries.shape[1], np.int32)
    places[used] = np.arange(1, len(used) + 1)
    ours, theirs = (
        csr_array((rows.data, places.take(rows.indices), rows.indptr), shape=(rows.shape[0], len(used) + 1))
        for rows in (queries, candidates)
    )
    shared: Vectors = np.ascontiguousarray((theirs @ ours.toarray(order="F").T).T)
    return shared
