"""A trained labeller, and its form on disk."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from glossator_models.artefacts import load_array, load_artefact, save_arrays, save_artefact
from glossator_models.errors import DamagedArtefactError
from glossator_models.index import SentenceIndex
from glossator_models.labeller.context import Stage
from glossator_models.labeller.examples import Floats, Ints
from glossator_models.labeller.features import Vocabulary
from glossator_models.labeller.fitting import Classifier
from glossator_models.labeller.heads import Views
from glossator_models.labeller.record import Record

FORMAT = 1
_PARTS = {kind.__name__: kind for kind in (Classifier, Record, Stage, Views, Vocabulary)}


@dataclass(frozen=True)
class Labeller:
    """Holds numbers, label names and document keys, and no text.

    `codes` gives each of the classifier's classes its code in `record`. `precisions[i]` is the held-out precision
    of the suggestions that score at least `i / 100`; it is empty if the examples were no fair test. `reach` is
    explained in `coverage`. `identity` is new for each run.
    """

    identity: str
    encoder: str | None
    classifier: Classifier
    codes: Ints
    record: Record
    precisions: Floats
    reach: float

    def probabilities(self, index: SentenceIndex, rows: Ints) -> Floats:
        """For the rows of whole documents: a column per name in the record, and a last one for no label."""
        if index.encoder != self.encoder:
            raise DamagedArtefactError(
                f"The labeller was trained on vectors from {self.encoder}, but the index holds those of "
                f"{index.encoder}. It has to be trained again."
            )
        probabilities = np.zeros((len(rows), len(self.record.names) + 1), np.float32)
        probabilities[:, self.codes] = self.classifier.probabilities(index, rows)
        return probabilities

    def threshold(self, precision: float) -> float:
        """The lowest score at which suggestions are, taken together, right as often as `precision` asks.

        Scores are calibrated, so one above the target always qualifies. One below a half never does, unless the
        target is as low: it would be wrong more often than right.
        """
        reached = np.flatnonzero(self.precisions >= precision)
        return min(precision, max(0.5, int(reached[0]) / 100 if len(reached) else 1))

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {}
        described = {field.name: _describe(getattr(self, field.name), arrays) for field in fields(self)}
        with save_artefact(folder, FORMAT, described) as part:
            save_arrays(part, arrays)

    @classmethod
    def load(cls, folder: Path) -> "Labeller":
        return load_artefact(folder, FORMAT, lambda part, described: cls(**_restore_fields(described, part)))


def _describe(value: Any, arrays: dict[str, Any]) -> Any:
    """`value` as JSON, with its arrays moved to `arrays`."""
    if isinstance(value, np.ndarray):
        name = str(len(arrays))
        arrays[name] = value
        return {"array": name}
    if isinstance(value, list):
        return [_describe(item, arrays) for item in value]
    if type(value).__name__ in _PARTS:
        described = {field.name: _describe(getattr(value, field.name), arrays) for field in fields(value)}
        return {"kind": type(value).__name__, "fields": described}
    return value


def _restore(described: Any, part: Path) -> Any:
    if isinstance(described, list):
        return [_restore(item, part) for item in described]
    if not isinstance(described, dict):
        return described
    if "array" in described:
        return load_array(part, described["array"])
    return _PARTS[described["kind"]](**_restore_fields(described["fields"], part))


def _restore_fields(described: Mapping[str, Any], part: Path) -> dict[str, Any]:
    return {name: _restore(value, part) for name, value in described.items()}
