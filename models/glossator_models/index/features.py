"""Vectors and wording for a new segment, copied from existing segments where they have the sentence."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from glossator_models.documents import Vectors
from glossator_models.encoders import Encoder
from glossator_models.errors import InputError
from glossator_models.index.segment import Segment
from glossator_models.index.texts import digests
from glossator_models.progress import Progress
from glossator_models.wording import wording_matrix

_SLICE = 4096


def gather_features(
    texts: Sequence[str], *, known: Sequence[Segment], encoder: Encoder | None, progress: Progress
) -> tuple[Vectors, csr_array]:
    """`encoder` is asked only for the texts that no segment of `known` has."""
    if not texts:
        return np.empty((0, 0), np.float32), wording_matrix([])
    wanted = digests(texts)
    missing = np.arange(len(texts))
    places, vectors, wording = [], [], []
    for segment in known:
        entries = segment.texts.find(wanted[missing])
        if (found := entries >= 0).any():
            places.append(missing[found])
            vectors.append(segment.vectors(entries[found]))
            wording.append(segment.wording(entries[found]))
            missing = missing[~found]
    for start in range(0, len(missing), _SLICE):
        assert encoder is not None
        progress("Indexing", start, len(missing))
        places.append(missing[start : start + _SLICE])
        batch = [texts[place] for place in places[-1].tolist()]
        vectors.append(_encode(encoder, batch))
        wording.append(wording_matrix(batch))
        progress("Indexing", start + len(batch), len(missing))
    order = np.argsort(np.concatenate(places))
    return np.concatenate(vectors)[order], vstack(wording, format="csr")[order]


def _encode(encoder: Encoder, texts: Sequence[str]) -> Vectors:
    vectors = np.asarray(encoder.encode(texts), np.float32)
    if not (np.abs(vectors) <= 1.00001).all():
        raise InputError(f"The encoder {encoder.name} does not give unit vectors. Choose another.")
    return vectors
