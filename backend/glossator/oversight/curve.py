"""The learning curve: each training run's score against what it learnt from."""

from collections.abc import Sequence
from dataclasses import dataclass

from glossator.store.tables import Version

_MOST_STEPS = 5


@dataclass(frozen=True)
class Curve:
    """Each point is a version with its score. The axes run to the last of `ticks`, and from `floor` to 1."""

    scores: Sequence[tuple[Version, float]]
    unaided: Sequence[tuple[Version, float]]
    ticks: Sequence[int]
    floor: float


def learning_curve(versions: Sequence[Version]) -> Curve | None:
    """Of runs on equally many examples, the newest stands for all. `unaided` is empty if it would be the same line."""
    by_size = {version.examples: version for version in sorted(versions, key=lambda version: version.number)}
    scores = [(version, version.score) for _, version in sorted(by_size.items()) if version.score is not None]
    if not scores:
        return None
    figures = ((version, version.details.get("evaluation", {}).get("unassisted")) for version, _ in scores)
    unaided = [(version, found["macro_f1"]) for version, found in figures if found and found["macro_f1"] is not None]
    most = scores[-1][0].examples
    steps = (step * 10**power for power in range(12) for step in (1, 2, 5))
    step = next(step for step in steps if step * _MOST_STEPS >= most)
    lowest = min(score for _, score in (*scores, *unaided))
    floor = max(level for level in (0, 0.2, 0.6) if level <= max(lowest, 0))
    return Curve(scores, [] if unaided == scores else unaided, range(0, max(most, 1) + step, step), floor)
