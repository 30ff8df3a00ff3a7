"""A short profile of every row of an index. It lives in memory, and is kept from one snapshot to the next."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glossator_models.documents import Vectors
from glossator_models.index import SentenceIndex
from glossator_models.index.segment import Segment
from glossator_models.index.texts import Rows
from glossator_models.similar.lens import SECTION, WIDTH, Lens, positions, sum_around

_GROWTH = 1.5
"""The lens is fitted again when the corpus has grown this much, for a constant cost per sentence."""

_WITNESSES = 16
_BLOCK = 2048
_REACH = 12
_CONTEXT = {offset: math.exp(-abs(offset) / 4) for offset in range(-_REACH, _REACH + 1)}


@dataclass(frozen=True)
class Basis:
    """A lens, and enough about the corpus that it was fitted on to tell when that has changed.

    `neighbours` counts the pairs of adjacent sentences, which are what a lens learns roles from.
    """

    lens: Lens
    encoder: str | None
    rows: int
    neighbours: int
    witnesses: Sequence[str]

    @classmethod
    def fit(cls, index: SentenceIndex) -> "Basis":
        live = np.flatnonzero(index.live)
        witnesses = [index.locate(row)[0] for row in live[:: math.ceil(len(live) / _WITNESSES)].tolist()]
        neighbours = int(np.count_nonzero(index.document_bounds(live)[0] != live))
        return cls(Lens.fit(index), index.encoder, len(live), neighbours, witnesses)

    def suits(self, index: SentenceIndex) -> bool:
        kept = sum(key in index for key in self.witnesses) / len(self.witnesses)
        outgrown = np.count_nonzero(index.live) > _GROWTH * kept * self.rows
        return self.encoder == index.encoder and kept * _GROWTH > 1 and not outgrown


@dataclass(frozen=True)
class Profiles:
    """By segment name, each row's description by the lens, with `SECTION` averaged over its surroundings."""

    basis: Basis
    segments: Mapping[str, Vectors]
    positions: Vectors

    @classmethod
    def of(cls, index: SentenceIndex) -> "Profiles":
        """The index must have a live row."""
        return index.derived(_derive)

    def take(self, index: SentenceIndex, rows: Rows) -> Vectors:
        taken = np.empty((len(rows), WIDTH), np.float32)
        for segment, places, local in index.by_segment(rows):
            taken[places] = self.segments[segment.name][local]
        return taken

    def products(self, index: SentenceIndex, queries: Vectors) -> Vectors:
        """Queries by all rows."""
        return np.hstack([queries @ self.segments[segment.name].T for segment in index.segments])


def _derive(index: SentenceIndex, earlier: Profiles | None) -> Profiles:
    if earlier and earlier.basis.suits(index):
        basis, known = earlier.basis, earlier.segments
    else:
        basis, known = Basis.fit(index), {}
    segments = {
        segment.name: known[segment.name] if segment.name in known else _profile(segment, basis.lens)
        for segment in index.segments
    }
    rows = np.arange(index.size)
    return Profiles(basis, segments, positions(rows, *index.document_bounds(rows)))


def _profile(segment: Segment, lens: Lens) -> Vectors:
    # Column by column in memory, which nearly doubles the speed of a scan.
    profile = np.empty((segment.size, WIDTH), np.float32, order="F")
    for start in range(0, segment.size, _BLOCK):
        entries = segment.entries[start : start + _BLOCK]
        profile[start : start + _BLOCK] = lens.describe(segment.vectors(entries), segment.wording(entries))
    documents = np.repeat(np.arange(len(segment.keys)), np.diff(segment.document_bounds))
    sections = np.hstack([profile[:, SECTION], np.ones((segment.size, 1), np.float32)])
    around = sum_around(sections, documents, _CONTEXT)
    # Not scaled to unit length: mixed or scant surroundings give a short vector, and so count for little.
    profile[:, SECTION] = around[:, :-1] / np.maximum(around[:, -1:], sum(_CONTEXT.values()) / 2)
    return profile
