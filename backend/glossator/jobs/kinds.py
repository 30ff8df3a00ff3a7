"""Every kind of job, and the lane that it runs in. Lanes run side by side, so none holds up another."""

from dataclasses import dataclass
from enum import StrEnum

from glossator.studio.layout import Kind


class Lane(StrEnum):
    STUDIO = "studio"
    """Short exchanges with Label Studio, which someone may be waiting for."""
    LABELS = "labels"
    """Indexing and the labeller."""
    SLOW = "slow"
    """Reviser training and reports, at low priority."""


@dataclass(frozen=True)
class JobKind:
    """`function` takes a `Run`, and is named so that a lane imports only what it runs.

    The job is dropped for projects of another kind than `only`. It rests `rest` times as long as it ran.
    """

    lane: Lane
    function: str
    only: Kind | None = None
    rest: float = 0


KINDS = {
    "sync": JobKind(Lane.STUDIO, "glossator.syncing:run_sync"),
    "publish": JobKind(Lane.STUDIO, "glossator.publishing:run_publish"),
    "deliver": JobKind(Lane.STUDIO, "glossator.lateral.delivery:run_deliver", Kind.SENTENCES),
    "collect": JobKind(Lane.STUDIO, "glossator.review.collecting:run_collect", Kind.REVIEW),
    "double": JobKind(Lane.STUDIO, "glossator.oversight.doubling:run_double", Kind.SENTENCES),
    "index": JobKind(Lane.LABELS, "glossator.labelling.indexing:run_index", Kind.SENTENCES),
    "compact": JobKind(Lane.LABELS, "glossator.labelling.indexing:run_compact", Kind.SENTENCES),
    "learn": JobKind(Lane.LABELS, "glossator.labelling.training:run_learn", Kind.SENTENCES, rest=2),
    "review": JobKind(Lane.LABELS, "glossator.review.stocking:run_review", Kind.SENTENCES, rest=2),
    "forget": JobKind(Lane.LABELS, "glossator.drafting.served:run_forget", Kind.REVISION),
    "retrain": JobKind(Lane.SLOW, "glossator.drafting.retraining:run_retrain", Kind.REVISION),
    "audit": JobKind(Lane.SLOW, "glossator.oversight.audit:run_audit", Kind.SENTENCES),
    "map": JobKind(Lane.SLOW, "glossator.oversight.mapping:run_map", Kind.SENTENCES),
}
