"""Vectors and wording for a new segment, copied from existing segments where they have the sentence."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from glossator_models.documents import Vectors
from glossator_models.encoders import Encoder
from glossator_models.errors import InputError
from glossator_models.index.segment import Segment
from glossator_models.index.texts import Rows, digests
from glossator_models.progress import Progress
from glossator_models.wording import wording_matrix

_ENCODED = 512
_COPIED = 4096


def gather_features(
    texts: Sequence[str], *, known: Sequence[Segment], encoder: Encoder | None, progress: Progress
) -> tuple[Vectors, csr_array]:
    """`encoder` is asked only for the texts that no segment of `known` has."""
    vectors = np.empty((0, 0), np.float32)
    places: list[Rows] = []
    wording = []
    for chosen, their_vectors, their_wording in _pieces(texts, known, encoder, progress):
        if not places:
            vectors = np.empty((len(texts), their_vectors.shape[1]), np.float32)
        vectors[chosen] = their_vectors
        places.append(chosen)
        wording.append(their_wording)
    if not places:
        return vectors, wording_matrix([])
    return vectors, vstack(wording, format="csr")[np.argsort(np.concatenate(places))]


def _pieces(
    texts: Sequence[str], known: Sequence[Segment], encoder: Encoder | None, progress: Progress
) -> Iterator[tuple[Rows, Vectors, csr_array]]:
    wanted = digests(texts)
    missing = np.arange(len(texts))
    for segment in known:
        entries = segment.texts.find(wanted[missing])
        found = np.flatnonzero(entries >= 0)
        for start in range(0, len(found), _COPIED):
            piece = found[start : start + _COPIED]
            yield missing[piece], segment.vectors(entries[piece]), segment.wording(entries[piece])
        missing = missing[entries < 0]
    for start in range(0, len(missing), _ENCODED):
        assert encoder is not None
        progress("Indexing", start, len(missing))
        piece = missing[start : start + _ENCODED]
        batch = [texts[place] for place in piece.tolist()]
        yield piece, _encode(encoder, batch), wording_matrix(batch)
        progress("Indexing", start + len(batch), len(missing))


def _encode(encoder: Encoder, texts: Sequence[str]) -> Vectors:
    vectors = np.asarray(encoder.encode(texts), np.float32)
    if not (np.abs(vectors) <= 1.00001).all():
        raise InputError(f"The encoder {encoder.name} does not give unit vectors. Choose another.")
    return vectors
