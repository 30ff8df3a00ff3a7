"""Label Studio's projects, tasks, annotations and predictions as plain values. Times are epoch seconds."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from glossator_models.documents import Span

PATH_SEPARATOR = " > "


class Origin(StrEnum):
    """How a person's label came to be."""

    MANUAL = "manual"
    SUGGESTION = "suggestion"
    LATERAL = "lateral"
    IMPORTED = "imported"
    ADJUDICATED = "adjudicated"


@dataclass(frozen=True, slots=True)
class Region:
    """One item of an annotation or prediction.

    `values` are labels, choices or lines of text; a taxonomy path is joined by `PATH_SEPARATOR`. `quote` is the
    text that `span` covered when it was made. `notes` show in the editor's Info panel.
    """

    control: str
    values: tuple[str, ...]
    span: Span | None = None
    quote: str = ""
    origin: Origin = Origin.MANUAL
    batch: str | None = None
    score: float | None = None
    notes: tuple[str, ...] = ()
    id: str = ""


@dataclass(frozen=True)
class Prediction:
    regions: Sequence[Region] = ()
    score: float = 0.0

    @property
    def digest(self) -> str:
        """Equal for predictions that differ only in their notes or slightly in their scores."""
        regions = [(region.control, region.values, region.span, region.batch) for region in self.regions]
        return hashlib.sha256(ascii((regions, round(self.score * 20))).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class StoredPrediction:
    id: int
    version: str
    prediction: Prediction


@dataclass(frozen=True)
class AnnotationRecord:
    """`opened_at` is when its author opened the task, if the task opened with a prediction."""

    id: int
    author: int | None
    updated_at: float
    regions: Sequence[Region]
    skipped: bool = False
    opened_at: float | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class TaskRecord:
    id: int
    data: Mapping[str, Any]
    updated_at: float
    overlap: int = 1
    annotations: Sequence[AnnotationRecord] = ()
    predictions: Sequence[StoredPrediction] = ()
    has_draft: bool = False
    created_at: float | None = None


@dataclass(frozen=True)
class ProjectRecord:
    """`id` and `created` identify a project together, because a new Label Studio database reuses ids.

    `/setup` and `/predict` give only those and the config, which is then always the current one.
    """

    id: int
    created: int
    config: str
    updated_at: float | None = None
    title: str = ""
    by_uncertainty: bool = False
    model_version: str = ""
