"""Whether a new labeller is worse than the one in service.

Both are judged against today's labels, on sentences that they did not learn from. For the documents it was trained
on, the incumbent answers with the held-out guesses in its record. So it gains nothing from having seen them, and
loses once people correct the labels that it learned.
"""

import numpy as np

from glossator_models.index import SentenceIndex
from glossator_models.labeller.assessment import macro_f1
from glossator_models.labeller.examples import Examples, Ints, batches, rows_of
from glossator_models.labeller.model import Labeller
from glossator_models.labels import UNLABELLED

TOLERANCE = 0.03
MIN_DOCUMENTS, MIN_SENTENCES = 3, 30
RESAMPLES = 100
MAX_NEW_ROWS = 20_000


def judge(index: SentenceIndex, examples: Examples, guesses: Ints, incumbent: Labeller | None) -> tuple[bool, str]:
    """`guesses` are the new labeller's, held out. Returns whether it is worse, and why."""
    if incumbent is None:
        return False, "It is the first model."
    if incumbent.encoder != index.encoder:
        return False, "The model in service belongs to another encoder."
    rival = _incumbent_guesses(index, examples, incumbent, guesses != UNLABELLED)
    shared = (guesses != UNLABELLED) & (rival != UNLABELLED)
    truth, ours, theirs = examples.codes[shared], guesses[shared], rival[shared]
    starts, documents = np.unique(index.document_bounds(examples.rows[shared])[0], return_inverse=True)
    if len(starts) < MIN_DOCUMENTS or len(truth) < MIN_SENTENCES:
        return False, "Too few documents are labelled to compare models, so the newer one serves."

    new, old = macro_f1(truth, ours), macro_f1(truth, theirs)
    figures = f"Macro-F1 on {len(starts)} unseen documents is {new:.2f}, against {old:.2f} for the model in service."
    if new < old - TOLERANCE and _loses_reliably(truth, ours, theirs, documents):
        return True, f"{figures} Check the latest labels with the consistency audit."
    record = incumbent.record
    tested = record.guesses != UNLABELLED
    if tested.sum() >= MIN_SENTENCES and _kappa(truth, ours) < 0.1 < 0.4 < _kappa(
        record.codes[tested], record.guesses[tested]
    ):
        return True, f"{figures} The labels used to follow from the text, and now look random."
    return False, figures


def _incumbent_guesses(index: SentenceIndex, examples: Examples, incumbent: Labeller, wanted: Ints) -> Ints:
    comparison = incumbent.record.compare(index, examples)
    guesses = comparison.guesses.copy()
    seen = set(incumbent.record.keys)
    starts = np.unique(index.document_bounds(examples.rows[wanted])[0])
    unseen = [key for key, _ in map(index.locate, starts.tolist()) if key not in seen]
    favour = np.ones(len(comparison.translation), np.float32)
    favour[incumbent.codes] = incumbent.classifier.favour
    budget = MAX_NEW_ROWS
    for keys in batches(index, unseen):
        rows = rows_of(index, keys)
        best = (incumbent.probabilities(index, rows) * favour).argmax(axis=1)
        ours, theirs = examples.among(rows)
        guesses[ours] = comparison.translation[best[theirs]]
        if (budget := budget - len(rows)) <= 0:
            break
    return guesses


def _loses_reliably(truth: Ints, ours: Ints, theirs: Ints, documents: Ints) -> bool:
    """Whether the loss survives drawing the documents again, 19 times in 20."""
    count = int(documents.max()) + 1
    losses = 0
    for draws in np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES):
        drawn = np.repeat(np.arange(len(truth)), draws[documents])
        losses += macro_f1(truth[drawn], ours[drawn]) < macro_f1(truth[drawn], theirs[drawn])
    return losses >= 0.95 * RESAMPLES


def _kappa(truth: Ints, guesses: Ints) -> float:
    """Cohen's kappa: 0 for guessing, 1 for perfect agreement."""
    size = max(truth.max(), guesses.max()) + 1
    chance = np.bincount(truth, minlength=size) @ np.bincount(guesses, minlength=size) / len(truth) ** 2
    return float(((truth == guesses).mean() - chance) / (1 - chance)) if chance < 1 else 1.0
