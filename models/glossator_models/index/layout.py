"""Which segments make up an index, which of their documents are removed, and which are due for merging."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from glossator_models.artefacts import Manifest, has_artefact, read_current, switch
from glossator_models.index.segment import FOREST_ROWS, Segment
from glossator_models.index.texts import digests

FORMAT = 1

MOST_ROWS = 125_000
"""No segment on disk grows past this, which bounds the time and memory of a merge or a removal."""

_MERGED_AT_ONCE = 4


@dataclass(frozen=True)
class Layout:
    """`removed` holds, by segment name, the numbers of the documents that no longer count."""

    encoder: str | None = None
    segments: Sequence[Segment] = ()
    removed: Mapping[str, Sequence[int]] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path, known: Iterable[Segment] = ()) -> "Layout":
        """What `folder` holds now. Segments among `known` are not opened again."""
        if not has_artefact(folder):
            return cls()
        opened = {segment.name: segment for segment in known}

        def load(manifest: Manifest) -> Layout:
            segments = [opened.get(name) or Segment.load(folder / name) for name in manifest.parts]
            return cls(manifest.metadata["encoder"], segments, manifest.metadata["removed"])

        return read_current(folder, FORMAT, load)

    def write(self, folder: Path) -> None:
        names = [segment.name for segment in self.segments]
        removed = {name: self.removed[name] for name in names if self.removed.get(name)}
        switch(folder, FORMAT, Manifest(names, {"encoder": self.encoder, "removed": removed}))

    def kept(self, segment: Segment) -> np.ndarray:
        """A mask over the segment's documents."""
        mask = np.ones(len(segment.keys), bool)
        mask[list(self.removed.get(segment.name, ()))] = False
        return mask

    def find(self, keys: Sequence[str]) -> dict[str, tuple[Segment, int]]:
        """The segment and document number of each key that is present."""
        wanted = digests(keys)
        found = {}
        for segment in self.segments:
            numbers = segment.keys.find(wanted)
            removed = set(self.removed.get(segment.name, ()))
            for place in np.flatnonzero(numbers >= 0).tolist():
                if numbers[place] not in removed:
                    found[keys[place]] = segment, int(numbers[place])
        return found

    def without(self, documents: Iterable[tuple[Segment, int]]) -> "Layout":
        removed = {name: list(numbers) for name, numbers in self.removed.items()}
        for segment, number in documents:
            removed.setdefault(segment.name, []).append(number)
        return Layout(self.encoder, self.segments, removed)

    def next_merge(self) -> list[Segment]:
        """The segments to rewrite as one, or none if the index is in shape.

        Segments merge only with others of about their size, so a sentence is rewritten a logarithmic number
        of times, and adding a document never rewrites the corpus.
        """
        for segment in self.segments:
            if self.removed.get(segment.name):
                return [segment]
        by_size = sorted(self.segments, key=lambda segment: segment.size)
        scanned = _fitting([segment for segment in by_size if segment.size < FOREST_ROWS])
        if sum(segment.size for segment in scanned) >= FOREST_ROWS:
            return scanned
        for first in range(len(by_size)):
            ceiling = _MERGED_AT_ONCE * max(by_size[first].size, 100)
            peers = _fitting([segment for segment in by_size[first:] if segment.size < ceiling])
            if len(peers) >= _MERGED_AT_ONCE:
                return peers
        return []


def _fitting(segments: list[Segment]) -> list[Segment]:
    totals = np.cumsum([segment.size for segment in segments])
    return segments[: np.searchsorted(totals, MOST_ROWS, side="right")]
