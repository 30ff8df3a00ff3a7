"""Many strings in a few arrays, so that they can be memory-mapped and looked up without being loaded."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]


def to_bytes(text: str) -> bytes:
    # JSON can carry half a surrogate pair, and a text must come back exactly as it was given.
    return text.encode(errors="surrogatepass")


def digests(texts: Sequence[str]) -> NDArray[np.uint64]:
    joined = b"".join(blake2b(to_bytes(text), digest_size=8).digest() for text in texts)
    return np.frombuffer(joined, "<u8")


def boundaries(lengths: Sequence[int] | NDArray[Any]) -> Rows:
    """Where each of several runs starts when they are laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def runs(starts: NDArray[Any], stops: NDArray[Any]) -> Rows:
    """`range(start, stop)` for each pair, laid end to end."""
    bounds = boundaries(stops - starts)
    found: Rows = np.repeat(starts - bounds[:-1], stops - starts) + np.arange(bounds[-1])
    return found


def copy_numbers(values: NDArray[Any]) -> Rows:
    """For each value, how many equal ones come before it."""
    order = np.argsort(values, kind="stable")
    ordered = values[order]
    numbers = np.empty(len(values), np.int64)
    numbers[order] = np.arange(len(values)) - np.searchsorted(ordered, ordered)
    return numbers


class Texts:
    """A list of distinct strings, held in the arrays whose names start with `name`."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]], name: str) -> None:
        self._bytes = arrays[f"{name}-bytes"].data
        self._bounds = arrays[f"{name}-bounds"]
        self._order = arrays[f"{name}-order"]
        self.digests = arrays[f"{name}-digests"]

    @staticmethod
    def pack(texts: Sequence[str], name: str) -> dict[str, NDArray[Any]]:
        encoded = [to_bytes(text) for text in texts]
        hashed = digests(texts)
        return {
            f"{name}-bytes": np.frombuffer(b"".join(encoded), np.uint8),
            f"{name}-bounds": boundaries([len(text) for text in encoded]),
            f"{name}-digests": hashed,
            f"{name}-order": np.argsort(hashed),
        }

    def __len__(self) -> int:
        return len(self.digests)

    def __getitem__(self, number: int) -> str:
        return str(self._bytes[self._bounds[number] : self._bounds[number + 1]], "utf-8", "surrogatepass")

    @cached_property
    def lengths(self) -> Rows:
        """In code points, without decoding: every byte but those that continue a character starts one."""
        continuing = np.flatnonzero(np.frombuffer(self._bytes, np.uint8) >> 6 == 2)
        lengths: Rows = np.diff(self._bounds - continuing.searchsorted(self._bounds))
        return lengths

    def find(self, wanted: NDArray[np.uint64]) -> Rows:
        """The number of the string with each digest, or -1."""
        if not len(self):
            return np.full(len(wanted), -1)
        places = np.searchsorted(self.digests, wanted, sorter=self._order)
        numbers = self._order[np.minimum(places, len(self) - 1)]
        return np.where(self.digests[numbers] == wanted, numbers, -1)
