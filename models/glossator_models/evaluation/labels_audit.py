"""How well the consistency audit finds labels that were spoiled on purpose."""

from dataclasses import dataclass

import numpy as np

from glossator_models.audit import audit_labels
from glossator_models.evaluation.labels import Benchmark
from glossator_models.labels import Labels
from glossator_models.progress import Progress, no_progress


@dataclass(frozen=True)
class AuditScore:
    """`top_flipped` of the first `top` doubts are flipped labels, and `top_restored` also name the original label."""

    flipped: int
    doubts: int
    found: int
    top: int
    top_flipped: int
    top_restored: int


def evaluate_audit(
    benchmark: Benchmark, share: float, top: int, seed: int = 0, progress: Progress = no_progress
) -> AuditScore:
    """Give `share` of the labelled sentences another label at random, and audit the result."""
    random, truth = np.random.default_rng(seed), benchmark.labels
    rows = benchmark.labelled_rows(benchmark.keys)
    flipped = random.choice(rows, round(share * len(rows)), replace=False)
    codes = truth.codes.copy()
    codes[flipped] = (codes[flipped] + random.integers(1, len(truth.names), len(flipped))) % len(truth.names)
    doubts = audit_labels(benchmark.index, Labels(truth.names, codes), progress)
    hits = np.isin([doubt.row for doubt in doubts], flipped)
    restored = sum(doubt.label == truth.name(doubt.row) for doubt in doubts[:top])
    return AuditScore(len(flipped), len(doubts), int(hits.sum()), len(hits[:top]), int(hits[:top].sum()), restored)
