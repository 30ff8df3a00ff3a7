"""How good predictions are: per label, over all labels, and as probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glossator_models.labeller.examples import Floats, Ints, Mask

CALIBRATION_BINS = 10


@dataclass(frozen=True)
class LabelFigures:
    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True)
class Figures:
    """Measured on `documents` that the predicting model was not trained on. With none, there are no figures."""

    documents: int
    sentences: int
    macro_f1: float | None
    accuracy: float | None
    calibration_error: float | None
    labels: dict[str, LabelFigures]


@dataclass(frozen=True)
class Evaluation(Figures):
    """`optimistic`: some documents opened with suggestions, which sway people. `unassisted` leaves those out."""

    optimistic: bool
    unassisted: Figures | None


def measure(names: Sequence[str], truth: Ints, guesses: Ints, scores: Floats, documents: int) -> Figures:
    """A code past the end of `names` stands for no label: it has no figures, but can cost the labels theirs."""
    if not len(truth):
        return Figures(0, 0, None, None, None, {})
    hits, guessed, support = tallies(truth, guesses, len(names) + 1).tolist()
    labels = {
        name: LabelFigures(hit / max(made, 1), hit / true, 2 * hit / (made + true), true)
        for name, hit, made, true in zip(names, hits, guessed, support, strict=False)
        if true
    }
    right = truth == guesses
    mean_f1 = float(np.mean([figures.f1 for figures in labels.values()])) if labels else None
    return Figures(documents, len(truth), mean_f1, float(right.mean()), calibration_error(scores, right), labels)


def tallies(truth: Ints, guesses: Ints, size: int) -> Ints:
    """Per code: the right guesses, all guesses, and the true cases."""
    return np.stack([np.bincount(codes, minlength=size) for codes in (truth[truth == guesses], guesses, truth)])


def macro_f1(truth: Ints, guesses: Ints) -> float:
    """The mean F1 of the codes that occur in `truth`."""
    hits, guessed, support = tallies(truth, guesses, max(truth.max(), guesses.max()) + 1)
    return float(np.mean(2 * hits[support > 0] / (guessed + support)[support > 0]))


def calibration_error(scores: Floats, right: Mask) -> float:
    """Expected calibration error: the mean gap between score and accuracy over bins of equal width."""
    bins = np.minimum((scores * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, scores - right)).sum() / len(scores))
