"""People's labels, lined up with the rows of a sentence index."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

UNLABELLED = -1


@dataclass(frozen=True)
class Labels:
    """`codes[row]` is a position in `names`, or `UNLABELLED`.

    `finished` holds the keys of documents that a person worked through and submitted, so that a blank there may
    be deliberate; other documents' labels are scattered. `assisted` holds those that opened with suggestions.
    """

    names: Sequence[str]
    codes: NDArray[np.int16]
    finished: Set[str] = frozenset()
    assisted: Set[str] = frozenset()

    @classmethod
    def from_names(cls, labels: Sequence[str | None]) -> "Labels":
        """From one name or None per row."""
        names = sorted({label for label in labels if label is not None})
        code = {name: position for position, name in enumerate(names)}
        codes = [UNLABELLED if label is None else code[label] for label in labels]
        return cls(names, np.array(codes, dtype=np.int16))

    def name(self, row: int) -> str | None:
        code = int(self.codes[row])
        return None if code == UNLABELLED else self.names[code]
