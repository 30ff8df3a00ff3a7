"""What a corpus teaches about itself, with no labels.

Sentences on one topic share a document. Sentences with one role (a citation, a rule, a piece of evidence)
share the kind of company they keep, and their place. So the directions of meaning and wording that predict a
sentence's neighbours and position, once each document's own mean is taken away, describe its role.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from glossator_models.documents import Vectors
from glossator_models.index import SentenceIndex
from glossator_models.index.texts import Rows, runs
from glossator_models.wording import WORDING_COLUMNS

MEANING = slice(0, 32)
WORDING = slice(32, 64)
ROLE = slice(64, 80)
SECTION = slice(80, 92)
WIDTH = SECTION.stop

_FEATURES = 64
"""Directions of meaning, and of wording, among which roles are sought. A description keeps the first few."""

_SAMPLE_BLOCKS = 48
_BLOCK_ROWS = 256
_VOCABULARY = 20_000
_RIDGE = 0.01
_PRIOR_ROWS = 10
"""A mean over few rows is shrunk as if this many more were zero, or it would cancel the rows themselves."""


@dataclass(frozen=True)
class Lens:
    """Linear maps from a sentence's vector and wording to its short description, `WIDTH` numbers.

    `vocabulary` gives each column of a wording matrix its row of `wording_basis`, or 0 if it is rare.
    """

    centre: Vectors
    meaning_basis: Vectors
    vocabulary: NDArray[np.uint16]
    wording_basis: Vectors
    wording_centre: Vectors
    role_basis: Vectors
    section_basis: Vectors

    @classmethod
    def fit(cls, index: SentenceIndex) -> "Lens":
        rows = _sample(index)
        vectors, wording = index.vectors(rows), index.wording(rows)
        centre = vectors.sum(axis=0) / (len(rows) + _PRIOR_ROWS)
        meaning = unit(vectors - centre)
        meaning_basis = _main_directions(meaning.T @ meaning, _FEATURES)[0]
        vocabulary = _vocabulary(wording)
        words = _known_words(wording, vocabulary)
        wording_basis = _wording_basis(words)
        style = words @ wording_basis
        wording_centre = style.sum(axis=0) / (len(rows) + _PRIOR_ROWS)
        style = unit(style - wording_centre)
        starts, stops = index.document_bounds(rows)
        position = positions(rows, starts, stops)
        both = np.hstack([meaning @ meaning_basis, style])
        role_basis = _telling_directions(both, starts, position, (-1, 1), _width(ROLE))
        # Meaning would bring in the topic, which says nothing about the part of a document one is in.
        section_basis = _telling_directions(style, starts, position, (), _width(SECTION))
        return cls(centre, meaning_basis, vocabulary, wording_basis, wording_centre, role_basis, section_basis)

    def meaning(self, vectors: Vectors) -> Vectors:
        """Unit vectors without what all the corpus's sentences have in common."""
        return unit(vectors - self.centre)

    def describe(self, vectors: Vectors, wording: csr_array) -> Vectors:
        """The columns `MEANING`, `WORDING`, `ROLE` and `SECTION` of each sentence, taken alone."""
        meaning = self.meaning(vectors) @ self.meaning_basis
        words = _known_words(wording, self.vocabulary) @ self.wording_basis
        style = unit(words - self.wording_centre)
        role = unit(np.hstack([meaning, style]) @ self.role_basis)
        section = unit(style @ self.section_basis)
        return np.hstack([meaning[:, : _width(MEANING)], words[:, : _width(WORDING)], role, section])


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-12)[:, None]
    return scaled


def unit_wording(wording: csr_array) -> csr_array:
    """The same rows at unit length, so that their products are cosines."""
    counts = np.diff(wording.indptr)
    values = np.repeat(np.maximum(counts, 1).astype(np.float32) ** -0.5, counts)
    return csr_array((values, wording.indices, wording.indptr), shape=wording.shape)


def positions(rows: Rows, starts: Rows, stops: Rows) -> Vectors:
    """How far through its document each row is, from 0 to 1."""
    return np.asarray((rows - starts + 0.5) / (stops - starts), np.float32)


def sum_around(values: Vectors, documents: Rows, weights: dict[int, float]) -> Vectors:
    """For each row, the weighted sum of the rows at these offsets from it that are in its document."""
    total = np.zeros_like(values)
    for offset, weight in weights.items():
        if abs(offset) < len(values):
            here = slice(max(-offset, 0), len(values) - max(offset, 0))
            there = slice(max(offset, 0), len(values) - max(-offset, 0))
            total[here] += values[there] * (np.float32(weight) * (documents[here] == documents[there]))[:, None]
    return total


def _sample(index: SentenceIndex) -> Rows:
    """Runs of adjacent live rows from all over the index."""
    live = np.flatnonzero(index.live)
    if len(live) <= _SAMPLE_BLOCKS * _BLOCK_ROWS:
        return live
    starts = np.linspace(0, len(live) - _BLOCK_ROWS, _SAMPLE_BLOCKS).astype(np.int64)
    return live[runs(starts, starts + _BLOCK_ROWS)]


def _vocabulary(wording: csr_array) -> NDArray[np.uint16]:
    columns, counts = np.unique(wording.indices, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[: min(_VOCABULARY, np.count_nonzero(counts >= 3))]
    vocabulary = np.zeros(WORDING_COLUMNS, np.uint16)
    vocabulary[columns[commonest]] = np.arange(1, len(commonest) + 1)
    return vocabulary


def _known_words(wording: csr_array, vocabulary: NDArray[np.uint16]) -> csr_array:
    columns = vocabulary[wording.indices].astype(np.int32)
    values = unit_wording(wording).data * (columns > 0)
    return csr_array((values, columns, wording.indptr), shape=(wording.shape[0], _VOCABULARY + 1))


def _wording_basis(words: csr_array) -> Vectors:
    """The main directions of the wording, as in latent semantic analysis."""
    from sklearn.utils.extmath import randomized_svd

    _, strengths, directions = randomized_svd(words, _FEATURES, n_iter=2, random_state=0)
    basis = np.zeros((words.shape[1], _FEATURES), np.float32)
    basis[:, : len(directions)] = directions.T * (strengths > 1e-3)
    return basis


def _main_directions(covariance: NDArray[np.floating], width: int) -> tuple[Vectors, Vectors]:
    """The leading eigenvectors and their eigenvalues, with zeros where there are fewer than `width`."""
    values, vectors = np.linalg.eigh(covariance.astype(np.float64))
    spare = max(0, width - len(values))
    values, vectors = np.pad(values, (spare, 0)).clip(0), np.pad(vectors, ((0, 0), (spare, 0)))
    return vectors[:, ::-1][:, :width].astype(np.float32), values[::-1][:width].astype(np.float32)


def _telling_directions(
    features: Vectors, documents: Rows, position: Vectors, offsets: tuple[int, ...], width: int
) -> Vectors:
    """The directions that best predict a row's position, its surroundings, and the rows at `offsets`.

    This is a regularised canonical correlation analysis.
    """
    _, firsts, lengths = np.unique(documents, return_index=True, return_counts=True)
    means = np.add.reduceat(features, firsts) / (lengths + _PRIOR_ROWS)[:, None]
    centred = features - np.repeat(means.astype(np.float32), lengths, axis=0)
    directions, variances = _main_directions(centred.T @ centred / len(centred), centred.shape[1])
    whitening = directions / np.sqrt(variances + _RIDGE)
    white = centred @ whitening
    place = unit(np.exp(-(((position[:, None] - np.linspace(0, 1, 8, dtype=np.float32)) / 0.21) ** 2)))
    targets = [sum_around(white, documents, {offset: 1}) for offset in offsets]
    targets.append(sum_around(white, documents, dict.fromkeys([-4, -3, -2, -1, 1, 2, 3, 4], 0.25)))
    targets.append(3 * (place - place.mean(axis=0)))
    links = np.hstack([white.T @ target for target in targets]) / len(white)
    # The variances decide where there are no neighbours to predict, as in documents of one sentence.
    telling, strengths = _main_directions(links @ links.T + 0.1 * np.diag(variances), width)
    basis: Vectors = whitening @ telling * np.sqrt(strengths)
    return basis


def _width(columns: slice) -> int:
    return int(columns.stop - columns.start)
