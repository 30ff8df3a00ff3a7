"""An Annoy forest over a segment's vectors."""

from pathlib import Path

import numpy as np
from annoy import AnnoyIndex

from glossator_models.artefacts import load_array, save_arrays
from glossator_models.documents import Vectors
from glossator_models.index.texts import Rows

_DIMENSIONS = 128
_TREES = 32
_SAMPLE = 10_000
_FILE = "forest.annoy"


class Forest:
    """Annoy keeps its own copy of each vector, so it gets only their main directions, a third of the size.

    What it returns are therefore candidates, to be scored with the whole vectors.
    """

    def __init__(self, annoy: AnnoyIndex, basis: Vectors) -> None:
        self._annoy = annoy
        self._basis = basis

    @classmethod
    def grow(cls, vectors: Vectors) -> "Forest":
        covariance = np.cov(vectors[:: max(1, len(vectors) // _SAMPLE)], rowvar=False, bias=True)
        basis = np.linalg.eigh(covariance)[1][:, -_DIMENSIONS:].astype(np.float32)
        # Between unit vectors, distance ranks as the cosine does, and projecting keeps most of a distance.
        annoy = AnnoyIndex(basis.shape[1], "euclidean")
        for number, vector in enumerate(vectors @ basis):
            annoy.add_item(number, vector.tolist())
        # One thread leaves a core to the server, and makes the forest the same on every machine.
        annoy.build(_TREES, n_jobs=1)
        return cls(annoy, basis)

    @classmethod
    def load(cls, part: Path) -> "Forest":
        basis = load_array(part, "forest-basis")
        annoy = AnnoyIndex(basis.shape[1], "euclidean")
        if (part / _FILE).stat().st_size != load_array(part, "forest-bytes")[0]:
            raise EOFError
        try:
            annoy.load(str(part / _FILE))
        except OSError as error:
            # Annoy's error has no number, so a part that was deleted just now would not be recognised.
            raise ValueError from error
        return cls(annoy, basis)

    def save(self, part: Path) -> None:
        self._annoy.save(str(part / _FILE))
        size = np.array([(part / _FILE).stat().st_size])
        save_arrays(part, {"forest-basis": self._basis, "forest-bytes": size})

    def near(self, vector: Vectors, count: int, visits: int) -> Rows:
        """The `count` nearest among about `visits` entries, taken from the leaves nearest to `vector`."""
        return np.array(self._annoy.get_nns_by_vector((vector @ self._basis).tolist(), count, visits), np.int64)
