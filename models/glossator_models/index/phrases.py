"""Finding the sentences that contain a phrase, whatever its case and spacing."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stringzilla import Str  # type: ignore[import-not-found]

from glossator_models.index.texts import Mask, Rows, boundaries, to_bytes
from glossator_models.wording import folded

# Folding leaves no line break in a text or a phrase, so no match runs from one text into the next.
_END = b"\n"


def fold(text: str) -> bytes:
    return to_bytes(folded(text))


class Phrases:
    """A segment's texts, folded and laid end to end. Its methods take a phrase that went through `fold`."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        # StringZilla's search is some ten times as fast as that of `bytes`.
        self._content = Str(arrays["folded-bytes"].data)
        self._find = self._content.find
        self._bounds = arrays["folded-bounds"]

    @staticmethod
    def pack(texts: Sequence[str]) -> dict[str, NDArray[Any]]:
        lines = [fold(text) + _END for text in texts]
        return {
            "folded-bytes": np.frombuffer(b"".join(lines), np.uint8),
            "folded-bounds": boundaries([len(text) for text in lines]),
        }

    def search(self, phrase: bytes, limit: int) -> Rows | None:
        """The entries that contain the phrase, or None as soon as it has occurred more than `limit` times."""
        # Measuring the stretches between occurrences takes no Python statement for each, as finding them would.
        between = np.fromiter(map(len, islice(self._content.split_iter(phrase), limit + 2)), np.int64)
        if len(between) > limit + 1:
            return None
        ends = np.cumsum(between[:-1] + len(phrase))
        return np.searchsorted(self._bounds, ends, side="right") - 1

    def contain(self, phrase: bytes, entries: Rows) -> Mask:
        distinct, places = np.unique(entries, return_inverse=True)
        spans = zip(self._bounds[distinct].tolist(), self._bounds[distinct + 1].tolist(), strict=True)
        found: Mask = np.array([self._find(phrase, start, stop) >= 0 for start, stop in spans], bool)[places]
        return found
