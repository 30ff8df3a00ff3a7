"""Vectors kept on disk by a hash of their sentence, so that a file is encoded once."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from glossator_models.documents import Vectors
from glossator_models.encoders.sentence import Encoder, load_encoder, model_folder
from glossator_models.progress import Progress, no_progress

# Sentences encoded between two writes: an interrupted run loses no more than these.
CHUNK = 1024
DIGEST = np.dtype("S16")


class VectorShelf:
    """Append-only pairs of files, `vectors-WIDTH` and `digests-WIDTH`. A row counts once both hold all of it."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._lock = FileLock(folder / "lock")

    def find(self, digests: NDArray[np.bytes_]) -> tuple[NDArray[np.bool_], Vectors | None]:
        """Which digests are kept, and the vectors of those; None if there are none."""
        with self._lock:
            for path in self._folder.glob("digests-*"):
                width = int(path.name.removeprefix("digests-"))
                kept = np.fromfile(path, DIGEST, self._rows(width))
                if (found := np.isin(digests, kept)).any():
                    order = np.argsort(kept)
                    rows = order[np.searchsorted(kept, digests[found], sorter=order)]
                    vectors = np.memmap(self._paths(width)[0], np.float32, "r", shape=(len(kept), width))
                    return found, np.asarray(vectors[rows])
        return np.zeros(len(digests), dtype=bool), None

    def add(self, digests: NDArray[np.bytes_], vectors: Vectors) -> None:
        width = vectors.shape[1]
        with self._lock:
            rows = self._rows(width)
            for path, values in zip(self._paths(width), (vectors, digests), strict=True):
                with path.open("ab") as file:
                    # Drops whatever a killed writer left half written.
                    file.truncate(rows * values[:1].nbytes)
                    file.write(values.tobytes())

    def _paths(self, width: int) -> tuple[Path, Path]:
        return self._folder / f"vectors-{width}", self._folder / f"digests-{width}"

    def _rows(self, width: int) -> int:
        vectors, digests = (path.stat().st_size if path.exists() else 0 for path in self._paths(width))
        return min(vectors // (4 * width), digests // DIGEST.itemsize)


class CachedEncoder:
    """An `Encoder` that loads its model only when it meets a sentence that it has never encoded."""

    def __init__(self, name: str, cache: Path, progress: Progress) -> None:
        self.name = name
        self._cache = cache
        self._progress = progress
        self._shelf = VectorShelf(cache / "vectors" / model_folder(name, cache).name)
        self._encoder: Encoder | None = None

    def encode(self, sentences: Sequence[str]) -> Vectors:
        if not len(sentences):
            return self._model().encode([])
        hashes = (blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest() for text in sentences)
        digests, first, inverse = np.unique(
            np.fromiter(hashes, DIGEST, len(sentences)), return_index=True, return_inverse=True
        )
        found, kept = self._shelf.find(digests)
        parts = [] if kept is None else [kept]
        missing = np.flatnonzero(~found)
        for start in range(0, len(missing), CHUNK):
            self._progress("Encoding", start, len(missing))
            chunk = missing[start : start + CHUNK]
            parts.append(self._model().encode([sentences[row] for row in first[chunk]]))
            self._shelf.add(digests[chunk], parts[-1])
            self._progress("Encoding", start + len(chunk), len(missing))
        place = np.argsort(np.concatenate([np.flatnonzero(found), missing]))
        vectors: Vectors = np.concatenate(parts)[place[inverse]]
        return vectors

    def _model(self) -> Encoder:
        if self._encoder is None:
            self._encoder = load_encoder(self.name, self._cache)
        return self._encoder


def cached_encoder(name: str, cache: Path, progress: Progress = no_progress) -> Encoder:
    """Like `load_encoder`, but every vector is kept in `cache`. The sentences themselves are not."""
    return CachedEncoder(name, cache, progress)
