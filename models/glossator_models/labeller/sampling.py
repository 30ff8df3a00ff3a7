"""Which examples a training run uses, how much each weighs, and which fold holds it out."""

from dataclasses import dataclass

import numpy as np

from glossator_models.index import SentenceIndex
from glossator_models.labeller.examples import Examples, Floats, Ints, Mask, turns

FOLDS = 5
# A run's time and memory follow these two limits, however many labels there are.
MAX_EXAMPLES = 30_000
MAX_ROWS = 60_000
# The limits hold for up to this many classes, and shrink as there are more.
USUAL_CLASSES = 16
# Rarer labels than these are left to the neighbours.
MAX_CLASSES = 100
# Long documents are sampled in pieces.
PIECE = 1000


@dataclass(frozen=True)
class Sample:
    """`rows` holds the examples and the sentences around them; `places` says where in it the examples are."""

    examples: Examples
    rows: Ints
    places: Ints
    folds: Ints
    scattered: Mask
    weights: Floats
    by_document: bool

    @classmethod
    def draw(cls, index: SentenceIndex, examples: Examples) -> "Sample":
        """`folds` has one entry per row; `scattered` and `weights` have one per example."""
        commonest = np.argsort(-np.bincount(examples.codes), kind="stable")[:MAX_CLASSES]
        examples = examples.select(np.isin(examples.codes, commonest))
        rows = _rows(index, examples)
        examples = examples.select(np.isin(examples.rows, rows))
        places = rows.searchsorted(examples.rows)
        _, documents = np.unique(index.document_bounds(rows)[0], return_inverse=True)
        by_document = bool(documents[-1] > 0)
        # A lone document is cut into stretches instead, which is good enough to weigh the evidence.
        stretches = places.searchsorted(np.arange(len(rows))) * FOLDS // len(places)
        folds = (documents if by_document else stretches) % FOLDS
        scattered = _scattered(index, examples)
        return cls(examples, rows, places, folds, scattered, _weights(index, examples, scattered), by_document)


def _rows(index: SentenceIndex, examples: Examples) -> Ints:
    """All the labelled documents if they fit, or else pieces of them, such that every label has its share."""
    first, stop = index.document_bounds(examples.rows)
    offsets = (examples.rows - first) // PIECE * PIECE
    starts, members, pieces = np.unique(first + offsets, return_index=True, return_inverse=True)
    stops = np.minimum(starts + PIECE, stop[members])
    room = min(1, USUAL_CLASSES / len(np.unique(examples.codes)))
    luck = np.random.default_rng(0).permutation(len(starts))
    # Each label queues its examples, in the pieces' random order. A piece's turn is its earliest in any queue.
    earliest = np.full(len(starts), len(pieces))
    np.minimum.at(earliest, pieces, turns(examples.codes, luck[pieces]))
    ranked = np.lexsort((luck, earliest))
    ranked = ranked[np.cumsum(np.bincount(pieces)[ranked]) <= max(MAX_EXAMPLES * room, PIECE)]
    whole = np.cumsum((stops - starts)[ranked]) <= max(MAX_ROWS * room, PIECE)
    # Scattered labels would bring whole documents with them. Past the limit they come alone.
    alone = examples.rows[np.isin(pieces, ranked[~whole])]
    return np.sort(np.concatenate([alone, *(np.arange(starts[at], stops[at]) for at in ranked[whole])]))


def _scattered(index: SentenceIndex, examples: Examples) -> Mask:
    """The examples that were not labelled in the course of reading a document."""
    first, stop = index.document_bounds(examples.rows)
    in_document = examples.rows.searchsorted(stop) - examples.rows.searchsorted(first)
    scattered: Mask = (4 * in_document < stop - first) | (in_document == 1)
    return scattered


def _weights(index: SentenceIndex, examples: Examples, scattered: Mask) -> Floats:
    """The copies of a sentence in a lateral batch were one decision, so together they weigh as one example."""
    _, texts, copies = np.unique(index.digests(examples.rows[scattered]), return_inverse=True, return_counts=True)
    weights = np.ones(len(scattered), np.float32)
    weights[scattered] = 1 / copies[texts]
    return weights
