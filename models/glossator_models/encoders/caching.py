"""Vectors kept on disk by a hash of their sentence, so that a file is encoded once."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np
from filelock import FileLock

from glossator_models.documents import Vectors
from glossator_models.encoders.recipe import Recipe, encodable
from glossator_models.encoders.sentence import Encoder, load_encoder
from glossator_models.progress import Progress, no_progress

# Sentences encoded between two writes: an interrupted run loses no more than these.
CHUNK = 512
DIGEST_BYTES = 16


class VectorShelf:
    """Two append-only files, `digests` and `vectors-WIDTH`. A row counts once both hold all of it."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._digests = folder / "digests"
        self._lock = FileLock(folder / "lock")
        self._row_of: dict[bytes, int] = {}
        self._read = 0

    def find(self, digests: Sequence[bytes]) -> dict[bytes, Vectors]:
        with self._lock:
            path = next(self._folder.glob("vectors-*"), None)
            if path is None or not (count := self._count(path)):
                return {}
            if count < self._read:
                self._row_of, self._read = {}, 0
            with self._digests.open("rb") as file:
                file.seek(self._read * DIGEST_BYTES)
                self._row_of.update((file.read(DIGEST_BYTES), row) for row in range(self._read, count))
            self._read = count
            rows = {digest: self._row_of[digest] for digest in digests if digest in self._row_of}
            stored = np.memmap(path, np.float32, "r", shape=(count, _width(path)))
            vectors = np.asarray(stored[list(rows.values())])
        # After a power cut, a file can hold zeros where its last rows should be.
        whole = np.isclose(np.einsum("ij,ij->i", vectors, vectors), 1, atol=1e-3)
        return {digest: vector for digest, vector, ok in zip(rows, vectors, whole, strict=True) if ok}

    def add(self, digests: Sequence[bytes], vectors: Vectors) -> None:
        path = self._folder / f"vectors-{vectors.shape[1]}"
        with self._lock:
            count = self._count(path)
            for target, content in ((path, vectors.tobytes()), (self._digests, b"".join(digests))):
                with target.open("ab") as file:
                    # Drops whatever a killed writer left half written.
                    file.truncate(count * len(content) // len(digests))
                    file.write(content)

    def _count(self, vectors: Path) -> int:
        if not (vectors.exists() and self._digests.exists()):
            return 0
        return min(vectors.stat().st_size // (4 * _width(vectors)), self._digests.stat().st_size // DIGEST_BYTES)


def _width(vectors: Path) -> int:
    return int(vectors.name.removeprefix("vectors-"))


class CachedEncoder:
    """An `Encoder` that loads its model only when it meets a sentence that it has never encoded."""

    def __init__(self, name: str, cache: Path, progress: Progress) -> None:
        self.name = name
        self._cache = cache
        self._progress = progress
        self._shelf = VectorShelf(cache / "vectors" / Recipe.parse(name).cache_key())
        self._encoder: Encoder | None = None

    def encode(self, sentences: Sequence[str]) -> Vectors:
        if not len(sentences):
            return self._model().encode([])
        digests = [blake2b(encodable(text).encode(), digest_size=DIGEST_BYTES).digest() for text in sentences]
        texts = dict(zip(digests, sentences, strict=True))
        known = self._shelf.find(digests)
        missing = [digest for digest in texts if digest not in known]
        # A caller that asks for a chunk at a time reports its own progress.
        progress = self._progress if len(missing) > CHUNK else no_progress
        for start in range(0, len(missing), CHUNK):
            progress("Encoding", start, len(missing))
            chunk = missing[start : start + CHUNK]
            vectors = self._model().encode([texts[digest] for digest in chunk])
            self._shelf.add(chunk, vectors)
            known.update(zip(chunk, vectors, strict=True))
            progress("Encoding", start + len(chunk), len(missing))
        return np.stack([known[digest] for digest in digests])

    def _model(self) -> Encoder:
        if self._encoder is None:
            self._encoder = load_encoder(self.name, self._cache)
        return self._encoder


def cached_encoder(name: str, cache: Path, progress: Progress = no_progress) -> Encoder:
    """Like `load_encoder`, but every vector is kept in `cache`. The sentences themselves are not."""
    return CachedEncoder(name, cache, progress)
