"""The labeller's probabilities for every sentence of a project, for search, review and maps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glossator_models.artefacts import load_array, load_artefact, save_arrays, save_artefact
from glossator_models.index import SentenceIndex
from glossator_models.labeller.examples import Floats, batches, rows_of
from glossator_models.labeller.model import Labeller
from glossator_models.labels import UNLABELLED, Labels
from glossator_models.progress import Progress, no_progress

FORMAT = 1


@dataclass(frozen=True)
class Beliefs:
    """Kept by document key, so they outlive a renumbering of the rows. `labeller` is the labeller's identity."""

    labeller: str
    encoder: str | None
    names: Sequence[str]
    documents: Mapping[str, NDArray[np.float16]]
    _kept: dict[object, Floats] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def compute(
        cls,
        labeller: Labeller,
        index: SentenceIndex,
        previous: "Beliefs | None" = None,
        progress: Progress = no_progress,
    ) -> "Beliefs":
        """Documents that `previous` has from the same labeller are not computed again."""
        known = previous.documents if previous and previous.labeller == labeller.identity else {}
        documents = {key: known[key] for key in index.keys if key in known}
        for keys in batches(index, [key for key in index.keys if key not in known]):
            probabilities = labeller.probabilities(index, rows_of(index, keys))[:, :-1].astype(np.float16)
            documents |= _by_key(keys, [len(index.rows(key)) for key in keys], probabilities)
            progress("Labelling", len(documents), len(index.keys))
        return cls(labeller.identity, labeller.encoder, labeller.record.names, documents)

    def aligned(self, index: SentenceIndex, labels: Labels) -> Floats:
        """A row per row of `index` and a column per name of `labels`.

        A labelled sentence has a 1 for its label. A sentence or a label that the labeller has not met has zeros.
        """
        aligned = self._by_row(index, tuple(labels.names)).copy()
        labelled = np.flatnonzero(labels.codes != UNLABELLED)
        aligned[labelled] = 0
        aligned[labelled, labels.codes[labelled]] = 1
        return aligned

    def _by_row(self, index: SentenceIndex, names: tuple[str, ...]) -> Floats:
        """Kept, since labels change far more often than the index does."""
        if (kept := self._kept.get((index, names))) is not None:
            return kept
        stored = np.zeros((index.size, len(self.names)), np.float32)
        for key, probabilities in self.documents.items():
            if key in index and len(rows := index.rows(key)) == len(probabilities):
                stored[rows.start : rows.stop] = probabilities
        same_name = [[old == new for new in names] for old in self.names]
        aligned: Floats = stored @ np.array(same_name, np.float32)
        self._kept.clear()
        self._kept[index, names] = aligned
        return aligned

    def save(self, folder: Path) -> None:
        lengths = {key: len(probabilities) for key, probabilities in self.documents.items()}
        metadata = {
            "labeller": self.labeller,
            "encoder": self.encoder,
            "names": self.names,
            "lengths": lengths,
        }
        stacked = np.vstack([np.empty((0, len(self.names)), np.float16), *self.documents.values()])
        with save_artefact(folder, FORMAT, metadata) as part:
            save_arrays(part, {"probabilities": stacked})

    @classmethod
    def load(cls, folder: Path) -> "Beliefs":
        def read(part: Path, metadata: Mapping[str, Any]) -> "Beliefs":
            lengths = metadata["lengths"]
            documents = _by_key(list(lengths), list(lengths.values()), load_array(part, "probabilities"))
            return cls(metadata["labeller"], metadata["encoder"], metadata["names"], documents)

        return load_artefact(folder, FORMAT, read)


def _by_key(
    keys: Sequence[str], lengths: Sequence[int], stacked: NDArray[np.float16]
) -> dict[str, NDArray[np.float16]]:
    return dict(zip(keys, np.split(stacked, np.cumsum(lengths, dtype=int))[:-1], strict=True))
