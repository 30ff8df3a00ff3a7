"""Fitting both stages, with every setting chosen by cross-validation over the project's own documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glossator_models.index import SentenceIndex
from glossator_models.labeller.assessment import macro_f1
from glossator_models.labeller.context import Evidence, Passages, Stage, fit_stage, softmax
from glossator_models.labeller.examples import Floats, Ints
from glossator_models.labeller.features import Features
from glossator_models.labeller.heads import Views, fit_head, head_scores
from glossator_models.labeller.sampling import FOLDS, Sample
from glossator_models.progress import Progress

PENALTIES = (300.0, 60.0, 12.0)
# With few documents a stage is too sure of itself, and is softened by one of these.
POWERS = (1.0, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5)
TILTS = (0.0, 0.15, 0.3, 0.45, 0.6, 0.75)
# The held-out choice is noisy, so it is met half way.
USUAL_TILT = 0.35
STAGE = "Training the labeller"


@dataclass(frozen=True)
class Classifier:
    """Its classes run from common to rare. The best label maximises probability times `favour`."""

    views: Views
    heads: Sequence[Floats]
    stages: Sequence[Stage]
    prior: Floats
    favour: Floats

    def probabilities(self, index: SentenceIndex, rows: Ints) -> Floats:
        """For the rows of whole documents."""
        scores = _scores(self.views, self.heads, index, rows)
        passages = Passages.from_rows(index, rows)
        probabilities = None
        for stage in self.stages:
            probabilities = stage.probabilities(Evidence.gather(passages, scores, self.prior, probabilities))
        assert probabilities is not None
        return probabilities


@dataclass(frozen=True)
class Fit:
    """`codes` gives each class's label code; `held_out` each example's probabilities from the other folds."""

    classifier: Classifier
    codes: Ints
    held_out: Floats

    @property
    def guesses(self) -> Ints:
        return self.codes[self._best]

    @property
    def scores(self) -> Floats:
        return self.held_out[np.arange(len(self.held_out)), self._best]

    @property
    def _best(self) -> Ints:
        best: Ints = (self.held_out * self.classifier.favour).argmax(axis=1)
        return best


def fit_classifier(index: SentenceIndex, sample: Sample, progress: Progress) -> Fit:
    progress(STAGE, 0, 4)
    counts = np.bincount(sample.examples.codes, sample.weights)
    codes = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    classes = np.argsort(np.argsort(-counts, kind="stable"))[sample.examples.codes]
    prior = ((counts[codes] + 1) / (counts[codes] + 1).sum()).astype(np.float32)
    # The last fit holds nothing out.
    weights = (sample.folds[sample.places, None] != np.arange(FOLDS + 1)) * sample.weights[:, None]

    features = Features.read(index, sample.examples.rows)
    views = Views.fit(features)
    designs = views.designs(features)
    heads = [fit_head(design, classes, len(codes), weights) for design in designs]
    others = np.setdiff1d(np.arange(len(sample.rows)), sample.places)
    scores = []
    for design, head, around in zip(designs, heads, _scores(views, heads, index, sample.rows[others]), strict=True):
        by_fit = np.empty((len(sample.rows), *head.shape[1:]), np.float32)
        by_fit[sample.places], by_fit[others] = head_scores(design, head), around
        scores.append(by_fit[np.arange(len(by_fit)), sample.folds])
    progress(STAGE, 2, 4)

    passages = Passages.from_rows(index, sample.rows)
    first = _best_stage(Evidence.gather(passages, scores, prior, None), sample, classes, prior, PENALTIES)
    progress(STAGE, 3, 4)
    # A second round sees its neighbours' verdicts after their own context, which carries further.
    evidence = Evidence.gather(passages, scores, prior, first.held_out)
    second = _best_stage(evidence, sample, classes, prior, [first.penalty])
    rounds = [first, second] if second.loss < first.loss else [first]
    stages = [done.stage for done in rounds]
    logits = np.log(rounds[-1].held_out[sample.places] + 1e-9)
    power = min(POWERS, key=lambda power: _loss(softmax(power * logits), classes, sample.weights))
    stages[-1], held_out = stages[-1].softened(power), softmax(power * logits)
    favour = _favour(held_out, classes, prior)
    progress(STAGE, 4, 4)
    final = [np.ascontiguousarray(head[:, FOLDS]) for head in heads]
    return Fit(Classifier(views, final, stages, prior, favour), codes, held_out)


@dataclass(frozen=True)
class _Round:
    stage: Stage
    penalty: float
    loss: float
    held_out: Floats


def _best_stage(evidence: Evidence, sample: Sample, classes: Ints, prior: Floats, penalties: Sequence[float]) -> _Round:
    """Loosen the penalty for as long as the held-out likelihood rises."""
    stages = [Stage.default(evidence, prior)] * FOLDS
    folds = sample.folds[sample.places]
    best = None
    for penalty in penalties:
        held_out = np.empty((len(sample.rows), len(prior)), np.float32)
        for fold in np.unique(sample.folds).tolist():
            seen, unseen = folds != fold, np.flatnonzero(sample.folds == fold)
            known = evidence.select(sample.places[seen])
            stages[fold] = fit_stage(known, classes[seen], sample.weights[seen], prior, penalty, stages[fold])
            held_out[unseen] = stages[fold].probabilities(evidence.select(unseen))
        loss = _loss(held_out[sample.places], classes, sample.weights)
        if best is not None and loss >= best.loss:
            break
        best = _Round(stages[0], penalty, loss, held_out)
    assert best is not None
    stage = fit_stage(evidence.select(sample.places), classes, sample.weights, prior, best.penalty, best.stage)
    return _Round(stage, best.penalty, best.loss, best.held_out)


def _loss(probabilities: Floats, classes: Ints, weights: Floats) -> float:
    return float(-np.log(probabilities[np.arange(len(classes)), classes] + 1e-6) @ weights)


def _favour(held_out: Floats, classes: Ints, prior: Floats) -> Floats:
    """Tilt close calls towards rare labels, as far as that raises held-out macro-F1."""
    scores = [macro_f1(classes, (held_out * prior**-tilt).argmax(axis=1)) for tilt in TILTS]
    # The curve is noisy and has one hump, so a parabola finds the top better than the best point does.
    smoothed = np.polyval(np.polyfit(TILTS, scores, 2), TILTS).round(6)
    favour: Floats = prior ** -((TILTS[int(smoothed.argmax())] + USUAL_TILT) / 2)
    return favour


def _scores(views: Views, heads: Sequence[Floats], index: SentenceIndex, rows: Ints) -> list[Floats]:
    """Each head's scores, a slice of the rows at a time so that a huge document takes little memory."""
    slices = []
    for part in np.array_split(rows, len(rows) // 4000 + 1):
        designs = views.designs(Features.read(index, part))
        slices.append([head_scores(design, head) for design, head in zip(designs, heads, strict=True)])
    return [np.concatenate(parts) for parts in zip(*slices, strict=True)]
