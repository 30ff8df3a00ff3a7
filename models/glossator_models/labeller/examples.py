"""What there is to learn from: people's labels, and the blanks that mean "no label applies"."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glossator_models.errors import InputError
from glossator_models.index import SentenceIndex
from glossator_models.labels import UNLABELLED, Labels

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

# Someone who labels on both sides of a gap this short has read it.
SHORT_GAP = 3
BATCH_ROWS = 2000
# For more documents than this, a pass over all is quicker than looking each one up.
_LOOKED_UP = 500


@dataclass(frozen=True)
class Examples:
    """Live rows in rising order, each with a position in `names`, or `len(names)` for a deliberate blank."""

    names: Sequence[str]
    rows: Ints
    codes: Ints

    @classmethod
    def from_labels(cls, index: SentenceIndex, labels: Labels) -> "Examples":
        if len(labels.codes) != index.size:
            raise InputError(f"There are {len(labels.codes)} labels for an index of {index.size} rows.")
        codes = np.where(index.live, labels.codes, UNLABELLED)
        codes[_deliberate_blanks(index, labels)] = len(labels.names)
        rows = np.flatnonzero(codes != UNLABELLED)
        return cls(labels.names, rows, codes[rows].astype(np.int64))

    @property
    def blank(self) -> int:
        return len(self.names)

    def select(self, chosen: Mask | Ints) -> "Examples":
        return Examples(self.names, self.rows[chosen], self.codes[chosen])

    def among(self, rows: Ints) -> tuple[Ints, Ints]:
        """For the examples that lie in `rows`: their places here, and their places in `rows`."""
        places = np.minimum(self.rows.searchsorted(rows), len(self.rows) - 1)
        found = np.flatnonzero(self.rows[places] == rows)
        return places[found], found


def rows_of(index: SentenceIndex, keys: Iterable[str]) -> Ints:
    """The rows of those of the documents that the index has, in rising order."""
    if isinstance(keys, Set) and len(keys) > _LOOKED_UP:
        return np.flatnonzero(index.mask_of(keys))
    ranges = sorted((index.rows(key) for key in keys if key in index), key=lambda rows: rows.start)
    return np.concatenate([np.empty(0, np.int64), *(np.arange(rows.start, rows.stop) for rows in ranges)])


def turns(groups: NDArray[np.integer[Any]], priority: Ints) -> Ints:
    """Each item's place in the queue of its group, from 0. Taking items by turn gives every group its share."""
    order = np.lexsort((priority, groups))
    queued = groups[order]
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - queued.searchsorted(queued)
    return places


def batches(index: SentenceIndex, keys: Iterable[str]) -> Iterator[list[str]]:
    """The documents in groups that are large enough to be quick and small enough to hold."""
    batch: list[str] = []
    size = 0
    for key in keys:
        batch.append(key)
        size += len(index.rows(key))
        if size >= BATCH_ROWS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _deliberate_blanks(index: SentenceIndex, labels: Labels) -> Ints:
    """The unlabelled rows of finished documents to which no label applies.

    People who mark only some sentences mostly leave a blank where a label ends, and all their blanks are
    deliberate. People who mostly go straight from one label to another are labelling all that they read, so a long
    blank stretch is one that they passed over, and says nothing about its sentences.
    """
    rows = rows_of(index, labels.finished)
    codes = labels.codes[rows]
    blank = codes == UNLABELLED
    opens_document = index.document_bounds(rows)[0] == rows
    changes = np.diff(codes, prepend=UNLABELLED) != 0
    label_ends = changes & ~opens_document & ~np.roll(blank, 1)
    if (label_ends & blank).sum() >= (label_ends & ~blank).sum():
        return np.compress(blank, rows)
    runs = np.cumsum(changes | opens_document)
    return np.compress(blank & (np.bincount(runs)[runs] <= SHORT_GAP), rows)
