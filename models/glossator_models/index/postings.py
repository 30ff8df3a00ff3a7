"""For each column of the wording matrix, the rows of a segment that have it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from glossator_models.index.texts import Rows, runs


class Postings:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._columns = arrays["postings-columns"]
        self._bounds = arrays["postings-bounds"]
        self._rows = arrays["postings-rows"]

    @staticmethod
    def pack(wording: csr_array) -> dict[str, NDArray[Any]]:
        by_column = wording.tocsc()
        columns = np.flatnonzero(np.diff(by_column.indptr))
        return {
            "postings-columns": columns.astype(np.int32),
            "postings-bounds": np.append(by_column.indptr[columns], by_column.nnz),
            "postings-rows": by_column.indices.astype(np.int32),
        }

    def counts(self, columns: NDArray[np.int32]) -> Rows:
        starts, stops = self._ranges(columns)
        return stops - starts

    def rows(self, columns: NDArray[np.int32]) -> tuple[NDArray[np.int32], Rows]:
        """The rows of each column in turn, and how many each has."""
        starts, stops = self._ranges(columns)
        return self._rows[runs(starts, stops)], stops - starts

    def _ranges(self, columns: NDArray[np.int32]) -> tuple[Rows, Rows]:
        columns = columns.astype(np.int32, copy=False)
        return self._bounds[self._columns.searchsorted(columns)], self._bounds[
            self._columns.searchsorted(columns, "right")
        ]
