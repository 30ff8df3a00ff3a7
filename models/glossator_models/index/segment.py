"""One immutable part of an index: some whole documents, with one entry for each distinct sentence."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from glossator_models.artefacts import load_array, reading, save_arrays
from glossator_models.documents import Document, Vectors
from glossator_models.index.forest import Forest
from glossator_models.index.phrases import Phrases
from glossator_models.index.postings import Postings
from glossator_models.index.texts import Rows, Texts, boundaries, runs
from glossator_models.wording import binary_rows

Features = Callable[[Sequence[str]], tuple[Vectors, csr_array]]
"""Gives the vectors, in a new array, and the wording matrix of some distinct sentences."""

FOREST_ROWS = 20_000
"""A segment of this many rows has an Annoy forest. Below it, a scan is enough."""

_NO_OFFSET = -1
# Vectors are stored as 16-bit fractions: half the size, right to four decimals, and quicker to widen than
# float16.
_ONE = 32767


class Segment:
    """An *entry* is a distinct sentence, and a *row* is one occurrence of it. Both count from 0 here."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]], forest: Forest | None, name: str = "") -> None:
        self.name = name
        self.forest = forest
        self._arrays = arrays
        self.keys = Texts(arrays, "keys")
        self.texts = Texts(arrays, "texts")
        self.document_bounds = arrays["document-bounds"]
        self.entries = arrays["entries"]
        self.offsets = arrays["offsets"]
        self.phrases = Phrases(arrays)
        self.postings = Postings(arrays)
        self._vectors = arrays["vectors"]
        self._rows_by_entry = arrays["rows-by-entry"]
        self._entry_bounds = arrays["entry-bounds"]
        self._wording = arrays["wording"]
        self._wording_bounds = arrays["wording-bounds"]
        self.size = len(self.entries)
        self.dimensions: int = self._vectors.shape[1]

    @classmethod
    def build(cls, documents: Sequence[Document], features: Features) -> "Segment":
        numbers: dict[str, int] = {}
        sentences = (text for document in documents for text in document.sentences)
        entries = np.array([numbers.setdefault(text, len(numbers)) for text in sentences], np.int64)
        texts = list(numbers)
        vectors, wording = features(texts)
        forest = Forest.grow(vectors) if len(entries) >= FOREST_ROWS else None
        vectors *= _ONE
        offsets = [
            offset
            for document in documents
            for offset in (document.starts if len(document.starts) else [_NO_OFFSET] * len(document.sentences))
        ]
        return cls(
            {
                **Texts.pack([document.key for document in documents], "keys"),
                **Texts.pack(texts, "texts"),
                **Phrases.pack(texts),
                **Postings.pack(wording[entries]),
                "document-bounds": boundaries([len(document.sentences) for document in documents]),
                "entries": entries,
                "offsets": np.array(offsets, np.int64),
                "rows-by-entry": np.argsort(entries, kind="stable"),
                "entry-bounds": boundaries(np.bincount(entries)),
                "vectors": np.rint(vectors, out=vectors).astype(np.int16),
                "wording": wording.indices,
                "wording-bounds": wording.indptr,
            },
            forest,
        )

    @classmethod
    def load(cls, part: Path) -> "Segment":
        with reading(part):
            arrays = {path.stem: load_array(part, path.stem) for path in part.glob("*.npy")}
            return cls(arrays, Forest.load(part) if len(arrays["entries"]) >= FOREST_ROWS else None, part.name)

    def save(self, part: Path) -> None:
        save_arrays(part, self._arrays)
        if self.forest:
            self.forest.save(part)

    @cached_property
    def document_numbers(self) -> dict[str, int]:
        return {self.keys[number]: number for number in range(len(self.keys))}

    def document(self, number: int) -> Document:
        rows = slice(*self.document_bounds[number : number + 2])
        offsets = self.offsets[rows].tolist()
        sentences = [self.texts[entry] for entry in self.entries[rows].tolist()]
        return Document(self.keys[number], sentences, () if _NO_OFFSET in offsets[:1] else offsets)

    def vectors(self, entries: Rows) -> Vectors:
        vectors: Vectors = self._vectors.take(entries, axis=0).astype(np.float32)
        vectors *= 1 / _ONE
        return vectors

    def wording(self, entries: Rows) -> csr_array:
        starts, stops = self._wording_bounds[entries], self._wording_bounds[entries + 1]
        return binary_rows(self._wording[runs(starts, stops)], boundaries(stops - starts))

    def rows_of(self, entries: Rows) -> Rows:
        """Every occurrence of these entries, entry by entry."""
        rows: Rows = self._rows_by_entry[runs(self._entry_bounds[entries], self._entry_bounds[entries + 1])]
        return rows
