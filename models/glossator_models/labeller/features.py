"""What the labeller sees of a sentence on its own: its wording, its shape and its vector."""

import re
from dataclasses import dataclass
from itertools import chain
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from glossator_models.index import SentenceIndex
from glossator_models.labeller.examples import Floats, Ints
from glossator_models.wording import WORDING_COLUMNS, binary_rows

_OPENING, _CLOSING = 60, 24
_WORD = re.compile(r"[^\W\d\u3040-\u9fff]+|\d+|\S")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Features:
    wording: csr_array
    shape: csr_array
    vectors: Floats

    @classmethod
    def read(cls, index: SentenceIndex, rows: Ints) -> "Features":
        cues = [_shape(index.text(row)) for row in rows.tolist()]
        hashes = (crc32(cue.encode(errors="surrogatepass")) % WORDING_COLUMNS for cue in chain(*cues))
        shape = binary_rows(np.fromiter(hashes, np.int32), np.cumsum([0, *map(len, cues)]))
        return cls(index.wording(rows), shape, index.vectors(rows))


@dataclass(frozen=True)
class Vocabulary:
    """The hashed columns met in training, weighted up a little where they are rare."""

    columns: Ints
    weights: Floats

    @classmethod
    def fit(cls, matrix: csr_array) -> "Vocabulary":
        columns, counts = np.unique(matrix.indices, return_counts=True)
        # A column seen once teaches little and would triple the model, except where there is little else.
        kept = counts >= (2 if matrix.shape[0] > 1000 else 1)
        weights = np.sqrt(np.log(matrix.shape[0] / counts[kept]) + 1)
        return cls(columns[kept], weights.astype(np.float32))

    def transform(self, matrix: csr_array) -> csr_array:
        """Rows over the known columns. Unknown ones count as the rarest towards a row's length."""
        known = matrix[:, self.columns]
        known.data = self.weights[known.indices]
        unknown = np.diff(matrix.indptr) - np.diff(known.indptr)
        lengths = np.sqrt(known.power(2).sum(axis=1) + unknown * self.weights.max(initial=1) ** 2)
        known.data /= np.repeat(lengths, np.diff(known.indptr))
        return known


def _shape(text: str) -> list[str]:
    """How the sentence opens and closes, and how long it is: what marks headings, citations and formulas."""
    opening = _WORD.findall(_DIGIT.sub("0", text[:_OPENING]))[:6]
    closing = _WORD.findall(_DIGIT.sub("0", text[-_CLOSING:]))[-3:]
    words = [word.lower() for word in opening]
    return [
        f"length {(len(text) ** 2).bit_length()}",
        "opening case " + "".join(map(_case, opening[:3])),
        "closing case " + "".join(map(_case, closing)),
        "opens " + " ".join(words[:2]),
        "opens with " + " ".join(words[:3]),
        "closes " + "".join(closing[-1:]).lower(),
        "closes with " + " ".join(closing[-2:]).lower(),
        *("early " + word for word in dict.fromkeys(words)),
    ]


def _case(word: str) -> str:
    if not word.isalpha():
        return word[0]
    return "U" if word.isupper() else "T" if word.istitle() else "l"
