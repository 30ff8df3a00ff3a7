"""Reading an index: one numbering of rows over all its segments, fixed at the moment it was opened."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from glossator_models.artefacts import MANIFEST
from glossator_models.documents import Document, EncodedDocument, Span, Vectors
from glossator_models.encoders import Encoder
from glossator_models.errors import InputError
from glossator_models.index.features import gather_features
from glossator_models.index.layout import Layout
from glossator_models.index.nearest import best_places, likely_rows, scan
from glossator_models.index.segment import Segment
from glossator_models.index.texts import Mask, Rows, boundaries
from glossator_models.progress import Progress, no_progress
from glossator_models.wording import wording_matrix

T = TypeVar("T")
RowsLike = Sequence[int] | NDArray[np.integer[Any]]


class SentenceIndex:
    """An immutable snapshot, safe to share between threads.

    A row is one occurrence of a sentence, and a document's rows are adjacent. The rows of a removed document
    stay, dead, until the index is compacted. Row numbers mean nothing in another snapshot.
    """

    def __init__(self, layout: Layout, folder: Path | None = None, stamp: bytes = b"") -> None:
        self._layout = layout
        self._folder = folder
        self._stamp = stamp
        self._derived: dict[object, Any] = {}
        self._inherited: dict[object, Any] = {}
        self._deriving = RLock()
        self.encoder = layout.encoder
        self.segments = layout.segments
        self.first_rows: list[int] = boundaries([segment.size for segment in self.segments]).tolist()
        self.size = self.first_rows[-1]
        self.dimensions: int = max((segment.dimensions for segment in self.segments), default=0)

    @classmethod
    def from_documents(
        cls, documents: Sequence[Document], encoder: Encoder, progress: Progress = no_progress
    ) -> "SentenceIndex":
        """An index in memory, with rows in the order given."""
        for key, count in Counter(document.key for document in documents).most_common(1):
            if count > 1:
                raise InputError(f"{count} documents have the key {key!r}. Give each its own.")
        features = partial(gather_features, known=(), encoder=encoder, progress=progress)
        return cls(Layout(encoder.name, [Segment.build(documents, features)]))

    @classmethod
    def open(cls, folder: Path) -> "SentenceIndex":
        """The index in `folder`, memory-mapped; an empty one if nothing is there yet."""
        return cls(Layout(), folder).refreshed()

    def refreshed(self) -> "SentenceIndex":
        """This snapshot if the folder is unchanged, or else a new one that shares its unchanged segments."""
        if self._folder is None:
            return self
        try:
            stamp = b"=" + (self._folder / MANIFEST).read_bytes()
        except FileNotFoundError:
            stamp = b""
        if stamp == self._stamp:
            return self
        index = SentenceIndex(Layout.read(self._folder, self.segments), self._folder, stamp)
        index._inherited = {**self._inherited, **self._derived}
        return index

    def compared_with(self, earlier: "SentenceIndex") -> tuple[list[tuple[slice, slice]], set[str]]:
        """The stretches of rows that are the same in both, here and there, and the keys of all other documents."""
        ours, theirs = self._stretches(), earlier._stretches()
        same = [
            one for one in ours if one in theirs and np.array_equal(self.live[ours[one]], earlier.live[theirs[one]])
        ]
        others = {key for segment in {*ours, *theirs}.difference(same) for key in segment.document_numbers}
        return [(ours[segment], theirs[segment]) for segment in same], others

    def _stretches(self) -> dict[Segment, slice]:
        return dict(zip(self.segments, map(slice, self.first_rows, self.first_rows[1:]), strict=True))

    @cached_property
    def needs_compaction(self) -> bool:
        return bool(self._layout.next_merge())

    @cached_property
    def keys(self) -> Sequence[str]:
        """The live documents, in the order of their rows."""
        return [
            key
            for segment, kept in zip(self.segments, self._kept, strict=True)
            for key in compress(segment.document_numbers, kept)
        ]

    @cached_property
    def live(self) -> Mask:
        masks = [
            np.repeat(kept, np.diff(segment.document_bounds))
            for segment, kept in zip(self.segments, self._kept, strict=True)
        ]
        live = np.concatenate([np.empty(0, bool), *masks])
        live.flags.writeable = False
        return live

    @cached_property
    def _kept(self) -> list[Mask]:
        return [self._layout.kept(segment) for segment in self.segments]

    @cached_property
    def _document_bounds(self) -> Rows:
        lengths = [np.diff(segment.document_bounds) for segment in self.segments]
        return boundaries(np.concatenate([np.empty(0, np.int64), *lengths]))

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self._find(key) is not None

    def rows(self, key: str) -> range:
        """Raises `KeyError` for a document that is absent or removed."""
        place, number = self._require(key)
        start, stop = self.segments[place].document_bounds[number : number + 2].tolist()
        return range(self.first_rows[place] + start, self.first_rows[place] + stop)

    def mask_of(self, keys: Set[str]) -> Mask:
        """The live rows of these documents."""
        chosen = [np.fromiter(map(keys.__contains__, segment.document_numbers), bool) for segment in self.segments]
        mask: Mask = np.repeat(np.concatenate([np.empty(0, bool), *chosen]), np.diff(self._document_bounds))
        return mask & self.live

    def document_bounds(self, rows: RowsLike) -> tuple[Rows, Rows]:
        """For each row, its document's first row and the row after its last."""
        following = np.searchsorted(self._document_bounds, rows, side="right")
        return self._document_bounds[following - 1], self._document_bounds[following]

    def locate(self, row: int) -> tuple[str, int]:
        """The key of the row's document, and the row's position in it."""
        segment, local = self._local(row)
        number = int(segment.document_bounds.searchsorted(local, side="right")) - 1
        return segment.keys[number], local - int(segment.document_bounds[number])

    def text(self, row: int) -> str:
        segment, local = self._local(row)
        return segment.texts[segment.entries[local]]

    def span(self, row: int) -> Span:
        """Where the sentence lies in its document. One that came without an offset starts at 0."""
        segment, local = self._local(row)
        start = max(int(segment.offsets[local]), 0)
        return Span(start, start + len(self.text(row)))

    def spans(self, key: str) -> list[Span]:
        """`span` of each of a document's rows, many times as fast."""
        place, number = self._require(key)
        segment = self.segments[place]
        rows = slice(*segment.document_bounds[number : number + 2])
        starts = np.maximum(segment.offsets[rows], 0)
        return list(map(Span, starts.tolist(), (starts + segment.texts.lengths[segment.entries[rows]]).tolist()))

    def document(self, key: str) -> EncodedDocument:
        place, number = self._require(key)
        rows = self.rows(key)
        return EncodedDocument(self.segments[place].document(number), self.vectors(rows), self.wording(rows))

    def vectors(self, rows: RowsLike) -> Vectors:
        vectors = np.empty((len(rows), self.dimensions), np.float32)
        for segment, places, local in self.by_segment(rows):
            vectors[places] = segment.vectors(segment.entries[local])
        return vectors

    def wording(self, rows: RowsLike) -> csr_array:
        groups = list(self.by_segment(rows))
        blocks = [segment.wording(segment.entries[local]) for segment, _, local in groups]
        if len(blocks) <= 1:
            return blocks[0] if blocks else wording_matrix([])
        stacked = vstack(blocks, format="csr")
        places = np.concatenate([places for _, places, _ in groups])
        return stacked if (np.diff(places) > 0).all() else stacked[np.argsort(places)]

    def digests(self, rows: RowsLike) -> NDArray[np.uint64]:
        """A number per row, equal for rows with identical text, and the same in every snapshot."""
        found = np.empty(len(rows), np.uint64)
        for segment, places, local in self.by_segment(rows):
            found[places] = segment.texts.digests[segment.entries[local]]
        return found

    def twins(self, row: int) -> Rows:
        """The live rows with this row's text, itself included, in order."""
        return self.rows_with(self.digests([row]))

    def rows_with(self, digests: NDArray[np.uint64]) -> Rows:
        """The live rows whose text has one of these digests."""
        found = [np.empty(0, np.int64)]
        for segment, first in zip(self.segments, self.first_rows, strict=False):
            entries = segment.texts.find(digests)
            found.append(segment.rows_of(entries[entries >= 0]) + first)
        rows = np.concatenate(found)
        return rows[self.live[rows]]

    def nearest(self, vectors: Vectors, top: int, allowed: Mask | None = None) -> tuple[Rows, Vectors]:
        """For each vector, the `top` live rows of highest cosine, best first, and the cosines. -1 pads both.

        This is an exact scan, which beats Annoy for a batch of vectors or where few rows are allowed.
        """
        return self._best(np.asarray(vectors, np.float32), top, allowed, lambda _, mask: np.flatnonzero(mask))

    def roughly_nearest(self, vector: Vectors, top: int, allowed: Mask | None = None) -> Rows:
        """Up to `top` live rows near one vector, by Annoy. It finds the close ones, and misses distant ones."""
        rows = self._best(vector[None], top, allowed, lambda segment, mask: likely_rows(segment, vector, top, mask))[0][
            0
        ]
        found: Rows = rows[rows >= 0]
        return found

    def _best(
        self, vectors: Vectors, top: int, allowed: Mask | None, choose: Callable[[Segment, Mask], Rows]
    ) -> tuple[Rows, Vectors]:
        usable = self.live if allowed is None else self.live & allowed
        rows = np.full((len(vectors), top), -1)
        cosines = np.full((len(vectors), top), -2, np.float32)
        for segment, first in zip(self.segments, self.first_rows, strict=False):
            more, their = scan(segment, vectors, choose(segment, usable[first : first + segment.size]), top)
            rows, cosines = np.hstack([rows, more + first]), np.hstack([cosines, their])
        places = best_places(cosines, top)
        return np.take_along_axis(rows, places, 1), np.take_along_axis(cosines, places, 1).clip(-1, 1)

    def derived(self, derive: Callable[["SentenceIndex", T | None], T]) -> T:
        """`derive(self, earlier)`, computed once. `earlier` is what it last gave before `refreshed`."""
        with self._deriving:
            if derive not in self._derived:
                self._derived[derive] = derive(self, self._inherited.get(derive))
                self._inherited = {key: old for key, old in self._inherited.items() if key is not derive}
            value: T = self._derived[derive]
            return value

    def by_segment(self, rows: RowsLike) -> Iterator[tuple[Segment, Rows, Rows]]:
        """Each segment that has some of `rows`, their places in `rows`, and their numbers in the segment."""
        wanted = np.asarray(rows, np.int64)
        if len(wanted) and not 0 <= wanted.min() <= wanted.max() < self.size:
            raise IndexError(f"Rows run from 0 to {self.size - 1}, not {wanted.min()} to {wanted.max()}.")
        owners = np.searchsorted(self.first_rows, wanted, side="right") - 1
        for owner in np.flatnonzero(np.bincount(owners)).tolist():
            places = np.flatnonzero(owners == owner)
            yield self.segments[owner], places, wanted[places] - self.first_rows[owner]

    def _local(self, row: int) -> tuple[Segment, int]:
        if not 0 <= row < self.size:
            raise IndexError(f"Rows run from 0 to {self.size - 1}, not to {row}.")
        place = bisect_right(self.first_rows, row) - 1
        return self.segments[place], int(row) - self.first_rows[place]

    def _find(self, key: str) -> tuple[int, int] | None:
        for place, segment in enumerate(self.segments):
            number = segment.document_numbers.get(key)
            if number is not None and self._kept[place][number]:
                return place, number
        return None

    def _require(self, key: str) -> tuple[int, int]:
        if (found := self._find(key)) is None:
            raise KeyError(key)
        return found
