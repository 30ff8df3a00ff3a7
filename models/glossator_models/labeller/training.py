"""A training run: a new labeller, its figures on unseen documents, and whether it should replace the last one."""

import uuid
from dataclasses import dataclass

import numpy as np

from glossator_models.errors import InputError
from glossator_models.index import SentenceIndex
from glossator_models.labeller.assessment import Evaluation, Figures, measure
from glossator_models.labeller.coverage import measure_coverage
from glossator_models.labeller.examples import Examples, Floats, Mask, rows_of
from glossator_models.labeller.fitting import Fit, fit_classifier
from glossator_models.labeller.model import Labeller
from glossator_models.labeller.promotion import judge
from glossator_models.labeller.record import Record
from glossator_models.labeller.sampling import Sample
from glossator_models.labels import UNLABELLED, Labels
from glossator_models.progress import Progress, no_progress


@dataclass(frozen=True)
class Training:
    """`reason` says, in a sentence for the project's manager, why the labeller is or is not `worse`."""

    labeller: Labeller
    evaluation: Evaluation
    worse: bool
    reason: str


def train_labeller(
    index: SentenceIndex,
    labels: Labels,
    *,
    incumbent: Labeller | None = None,
    progress: Progress = no_progress,
) -> Training:
    """Raises `InputError` if no live sentence has a label."""
    examples = Examples.from_labels(index, labels)
    if not (examples.codes != examples.blank).any():
        raise InputError("No sentence has a label yet. Label at least one, so that there is something to learn.")
    sample = Sample.draw(index, examples)
    fit = fit_classifier(index, sample, progress)
    guesses = np.full(len(examples.rows), UNLABELLED)
    if sample.by_document:
        guesses[examples.rows.searchsorted(sample.examples.rows)] = fit.guesses
    coverage = measure_coverage(index, examples, sample)
    labeller = Labeller(
        identity=uuid.uuid4().hex,
        encoder=index.encoder,
        classifier=fit.classifier,
        codes=fit.codes,
        record=Record.from_examples(index, examples, guesses),
        precisions=_precisions(sample, fit) if coverage.fair and len(fit.codes) > 1 else np.zeros(0, np.float32),
        reach=coverage.reach,
    )
    return Training(
        labeller, _evaluate(index, labels, sample, fit, coverage.fair), *judge(index, examples, guesses, incumbent)
    )


def _evaluate(index: SentenceIndex, labels: Labels, sample: Sample, fit: Fit, fair: bool) -> Evaluation:
    rows, truth = sample.examples.rows, sample.examples.codes
    documents = index.document_bounds(rows)[0]

    def figures(chosen: Mask) -> Figures:
        count = len(np.unique(documents[chosen]))
        return measure(labels.names, truth[chosen], fit.guesses[chosen], fit.scores[chosen], count)

    # Scattered labels were found by their likeness to each other, so they are too easy a test.
    finished = np.isin(rows, rows_of(index, labels.finished))
    tested = (finished if finished.any() else ~finished) & sample.by_document
    assisted = np.isin(rows, rows_of(index, labels.assisted))
    optimistic = bool((tested & assisted).any() or (tested.any() and not finished.any() and not fair))
    blind = tested & finished & ~assisted
    return Evaluation(
        **vars(figures(tested)), optimistic=optimistic, unassisted=figures(blind) if blind.any() else None
    )


def _precisions(sample: Sample, fit: Fit) -> Floats:
    """For each cut-off in hundredths, the held-out precision of suggestions above it, less a standard error."""
    made = fit.guesses != sample.examples.blank
    steps = (fit.scores[made] * 100).astype(int)
    right = (fit.guesses == sample.examples.codes)[made]

    def above(weights: Floats) -> Floats:
        return np.cumsum(np.bincount(steps, weights, minlength=101)[::-1], dtype=np.float32)[::-1]

    totals = above(sample.weights[made]) + 1
    shares = above(sample.weights[made] * right) / totals
    lower: Floats = shares - np.sqrt(shares * (1 - shares) / totals)
    return lower
