"""The second stage: each sentence's scores weighed with those around it and with its place in the document.

How much the surroundings count is learned, label by label. Where labels come in long runs it smooths; where they
alternate it learns which follows which; in documents of one sentence it only calibrates.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glossator_models.index import SentenceIndex
from glossator_models.labeller.examples import Floats, Ints

# Windows on each side, as (nearest, furthest) distances in sentences.
WINDOWS = ((1, 1), (2, 2), (1, 5), (1, 15), (1, 50))
# Beyond this many classes, only the commonest inform the others; each class still informs itself.
INFORMERS = 12
# These bring the inputs to about the size of a logit, so that one penalty suits them all.
HEAD_SCALE = 5.0
CONTEXT_SCALE = 2.0
SHARED_PENALTY = 3.0


@dataclass(frozen=True)
class Passages:
    """Rows in runs of adjacent sentences, normally whole documents. Each row's run is `starts:stops`."""

    starts: Ints
    stops: Ints
    places: Floats

    @classmethod
    def from_rows(cls, index: SentenceIndex, rows: Ints) -> "Passages":
        first, stop = index.document_bounds(rows)
        runs = np.cumsum((rows == first) | (np.diff(rows, prepend=-1) != 1))
        before, after = (rows - first)[:, None], (stop - 1 - rows)[:, None]
        share = (before + 0.5) / (before + after + 1)
        places = [
            np.exp(-((7 * (share - np.linspace(0, 1, 8))) ** 2)),
            np.exp(-before / [1, 4, 16]),
            np.exp(-after / [1, 3, 10]),
        ]
        return cls(runs.searchsorted(runs), runs.searchsorted(runs, "right"), np.hstack(places).astype(np.float32))

    def around(self, values: Floats) -> list[Floats]:
        """The mean of `values` over each window before and after each row, with zeros beyond the passage."""
        sums = np.vstack([np.zeros(values.shape[1]), np.cumsum(values, axis=0, dtype=np.float64)])
        rows = np.arange(len(values))

        def mean(start: int, stop: int) -> Floats:
            low, high = (np.clip(rows + offset, self.starts, self.stops) for offset in (start, stop))
            means: Floats = ((sums[high] - sums[low]) / (stop - start)).astype(np.float32)
            return means

        return [mean(*span) for near, far in WINDOWS for span in ((-far, 1 - near), (near, far + 1))]


@dataclass(frozen=True)
class Evidence:
    """A stage's input: `blocks` of one column per class, shaped (blocks, classes, rows), and free `columns`."""

    blocks: Floats
    columns: Floats

    @classmethod
    def gather(cls, passages: Passages, scores: Sequence[Floats], prior: Floats, earlier: Floats | None) -> "Evidence":
        """`earlier` holds the previous stage's probabilities. The classes run from common to rare."""
        blocks = [HEAD_SCALE * head for head in scores]
        # Squashed, so that one emphatic neighbour counts as one.
        blocks += passages.around(CONTEXT_SCALE * (softmax(1.5 * blocks[0]) - 1 / len(prior)))
        if earlier is not None:
            blocks += passages.around(CONTEXT_SCALE * (earlier - prior))
        stacked = np.stack([block.T for block in blocks])
        informers = stacked[:, :INFORMERS].reshape(-1, stacked.shape[2])
        return cls(np.ascontiguousarray(stacked), np.vstack([informers, passages.places.T]))

    def select(self, rows: Ints) -> "Evidence":
        return Evidence(self.blocks.take(rows, axis=2), self.columns.take(rows, axis=1))


@dataclass(frozen=True)
class Stage:
    """A multinomial logistic regression. `shared` weighs each block alike for all classes, so rare ones gain too."""

    shared: Floats
    slopes: Floats
    intercepts: Floats

    @classmethod
    def default(cls, evidence: Evidence, prior: Floats) -> "Stage":
        """What is assumed until held-out sentences say otherwise: the first head alone."""
        shared = np.zeros(len(evidence.blocks), np.float32)
        shared[0] = 1
        return cls(
            shared, np.zeros((len(prior), len(evidence.columns)), np.float32), (np.log(prior) / 2).astype(np.float32)
        )

    def logits(self, evidence: Evidence) -> Floats:
        logits: Floats = np.tensordot(self.shared, evidence.blocks, 1) + self.slopes @ evidence.columns
        return logits + self.intercepts[:, None]

    def softened(self, power: float) -> "Stage":
        """The stage whose probabilities are proportional to this one's raised to `power`."""
        return Stage(power * self.shared, power * self.slopes, power * self.intercepts)

    def probabilities(self, evidence: Evidence) -> Floats:
        return softmax(self.logits(evidence).T)


def fit_stage(evidence: Evidence, classes: Ints, weights: Floats, prior: Floats, penalty: float, start: Stage) -> Stage:
    """Penalised towards the default stage. The search begins at `start`."""
    from scipy.optimize import minimize

    default = _flatten(Stage.default(evidence, prior))
    penalties = _flatten(
        Stage(
            np.full_like(start.shared, SHARED_PENALTY),
            np.full_like(start.slopes, penalty),
            np.ones_like(prior),
        )
    )
    truth = np.eye(len(prior), dtype=np.float32)[:, classes] * weights
    # Scaling each parameter by its curvature saves steps.
    spread = (evidence.columns**2 @ weights) * prior[:, None] * (1 - prior[:, None])
    scale = 1 / np.sqrt(
        penalties + _flatten(Stage((evidence.blocks**2 @ weights) @ prior, spread, prior * weights.sum()))
    )

    def stage(scaled: Floats) -> Stage:
        flat = (scaled * scale).astype(np.float32)
        shared, slopes, intercepts = np.split(flat, [len(start.shared), -len(prior)])
        return Stage(shared, slopes.reshape(start.slopes.shape), intercepts)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        logits = stage(scaled).logits(evidence)
        logits -= logits.max(axis=0)
        odds = np.exp(logits)
        totals = odds.sum(axis=0)
        errors = odds * (weights / totals) - truth
        slope = Stage(np.tensordot(evidence.blocks, errors), errors @ evidence.columns.T, errors.sum(axis=1))
        away = scaled * scale - default
        value = np.log(totals) @ weights - np.vdot(truth, logits) + penalties @ away**2 / 2
        return float(value), (_flatten(slope) + penalties * away) * scale

    options = {"maxiter": 60, "ftol": 1e-4}
    return stage(minimize(loss, _flatten(start) / scale, jac=True, method="L-BFGS-B", options=options).x)


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    probabilities: Floats = odds / odds.sum(axis=1, keepdims=True)
    return probabilities


def _flatten(stage: Stage) -> Floats:
    return np.concatenate([stage.shared, stage.slopes.ravel(), stage.intercepts])
