"""Documents as the methods see them: sentences in order, then their vectors and labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Vectors = NDArray[np.float32]


class Span(NamedTuple):
    """Code points into a text, end exclusive."""

    start: int
    end: int


@dataclass(frozen=True)
class Document:
    """A document's sentences in reading order.

    `key` identifies this very text: a changed text gets a new key. `starts` holds each sentence's offset in the
    full text, and is empty for a corpus that came as sentences.
    """

    key: str
    sentences: Sequence[str]
    starts: Sequence[int] = ()

    @property
    def spans(self) -> list[Span]:
        return [Span(start, start + len(text)) for start, text in zip(self.starts, self.sentences, strict=True)]


@dataclass(frozen=True)
class EncodedDocument:
    """A document with one unit vector and one row of `wording.wording_matrix` per sentence."""

    document: Document
    vectors: Vectors
    wording: csr_array


@dataclass(frozen=True)
class LabelledCorpus:
    """Documents, and a label or None for each of their sentences, in one list over all documents."""

    documents: Sequence[Document]
    labels: Sequence[str | None]
