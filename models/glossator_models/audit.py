"""The consistency audit: labels that their twins, or a model that never saw their document, speak against."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from glossator_models.index import SentenceIndex
from glossator_models.labeller.context import HEAD_SCALE, Evidence, Passages, Stage, fit_stage
from glossator_models.labeller.examples import Examples, Floats, Ints, Mask, batches, rows_of
from glossator_models.labeller.fitting import PENALTIES, fit_classifier
from glossator_models.labeller.neighbours import NeighbourSearch
from glossator_models.labeller.sampling import Sample
from glossator_models.labels import Labels
from glossator_models.progress import Progress, no_progress

NEAR_IDENTICAL = 0.85
# Without a twin that disagrees, a label is listed only from this score.
PROBABLE = 0.8
FEWEST_DOCUMENTS = 3
# Of two near-identical sentences with different labels, the model doubts one. So only the most doubted are searched.
SEARCHED = 3000
SCANNED = 100_000
# Examples times labels that are weighed at once.
CELLS = 200_000


@dataclass(frozen=True)
class Doubt:
    """`row` should probably have `label`. `score` is the probability that the evidence puts on other labels.

    For the kind "near-identical", `other_row` is nearly the same sentence and has `label`.
    """

    row: int
    label: str
    score: float
    kind: Literal["near-identical", "probable-error"]
    other_row: int | None


def audit_labels(index: SentenceIndex, labels: Labels, progress: Progress = no_progress) -> list[Doubt]:
    """Worst first. Takes about as long as training the labeller. Blanks are not audited."""
    examples = Examples.from_labels(index, Labels(labels.names, labels.codes))
    if len(np.unique(examples.codes)) < 2:
        return []
    everyone = np.arange(len(examples.rows))
    beliefs = _held_out(index, examples, progress)
    # A model that has hardly met a label doubts every use of it, which says nothing.
    learnable = _widespread(index, examples) & (beliefs[everyone, examples.codes] > 0)
    beliefs = _beside_given_labels(index, examples, beliefs)
    votes, witnesses = _twins(index, examples)
    doubted = np.sort(np.argsort(beliefs[everyone, examples.codes], kind="stable")[:SEARCHED])
    _add_near_twins(index, examples, doubted, votes, witnesses)
    # The model counts as one more twin.
    beliefs = (beliefs + votes) / (1 + votes.sum(axis=1, keepdims=True))
    scores, best = 1 - beliefs[everyone, examples.codes], beliefs.argmax(axis=1)
    witness = witnesses[everyone, best]
    listed = np.flatnonzero((best != examples.codes) & ((witness >= 0) | (learnable & (scores >= PROBABLE))))
    listed = listed[np.argsort(-scores[listed], kind="stable")]
    columns = (values[listed].tolist() for values in (examples.rows, best, scores, witness))
    return _once_per_pair(
        [
            Doubt(row, labels.names[code], score, "probable-error", None)
            if other < 0
            else Doubt(row, labels.names[code], score, "near-identical", other)
            for row, code, score, other in zip(*columns, strict=True)
        ]
    )


def _held_out(index: SentenceIndex, examples: Examples, progress: Progress) -> Floats:
    """Each example's probabilities from a model that did not learn from it."""
    sample = Sample.draw(index, examples)
    fit = fit_classifier(index, sample, progress)
    beliefs = np.zeros((len(examples.rows), len(examples.names)), np.float32)
    sampled = np.isin(examples.rows, sample.examples.rows)
    starts = np.unique(index.document_bounds(examples.rows[~sampled])[0]).tolist()
    done = 0
    for keys in batches(index, [index.locate(start)[0] for start in starts]):
        rows = rows_of(index, keys)
        places, among = examples.among(rows)
        beliefs[np.ix_(places, fit.codes)] = fit.classifier.probabilities(index, rows)[among]
        progress("Auditing", done := done + len(keys), len(starts))
    beliefs[np.ix_(sampled, fit.codes)] = fit.held_out
    return beliefs


def _widespread(index: SentenceIndex, examples: Examples) -> Mask:
    count = len(examples.names)
    uses = np.unique(index.document_bounds(examples.rows)[0] * count + examples.codes)
    widespread: Mask = np.bincount(uses % count)[examples.codes] >= FEWEST_DOCUMENTS
    return widespread


def _beside_given_labels(index: SentenceIndex, examples: Examples, beliefs: Floats) -> Floats:
    """Add what the labels of the surrounding sentences say: much, where labels come in long runs."""
    given = np.eye(len(examples.names), dtype=np.float32)[examples.codes]
    prior = (given.sum(axis=0) + 1) / (len(given) + len(examples.names))
    parts = []
    for part in np.array_split(np.arange(len(given)), given.size // CELLS + 1):
        scores = (np.log(beliefs[part] + 1e-4) - np.log(prior) / 2) / HEAD_SCALE
        passages = Passages.from_rows(index, examples.rows[part])
        evidence = Evidence.gather(passages, [scores - scores.mean(axis=1, keepdims=True)], prior, given[part])
        # Penalised this hard, the stage cannot learn single labels by heart.
        stage = fit_stage(
            evidence,
            examples.codes[part],
            np.ones(len(part), np.float32),
            prior,
            max(PENALTIES),
            Stage.default(evidence, prior),
        )
        parts.append(stage.probabilities(evidence))
    return np.concatenate(parts)


def _twins(index: SentenceIndex, examples: Examples) -> tuple[Floats, Ints]:
    """For each example and label: how many other copies of its text have the label, and the row of one (or -1)."""
    _, texts = np.unique(index.digests(examples.rows), return_inverse=True)
    counts = np.zeros((texts.max() + 1, len(examples.names)), np.float32)
    np.add.at(counts, (texts, examples.codes), 1)
    witnesses = np.full(counts.shape, -1)
    witnesses[texts, examples.codes] = examples.rows
    votes = counts[texts]
    votes[np.arange(len(texts)), examples.codes] -= 1
    return votes, witnesses[texts]


def _add_near_twins(index: SentenceIndex, examples: Examples, doubted: Ints, votes: Floats, witnesses: Ints) -> None:
    near = NeighbourSearch(index, examples, SCANNED).find(examples.rows[doubted])
    for query, rank in np.argwhere((near.similarities >= NEAR_IDENTICAL) & (near.similarities < 1)).tolist():
        cell = doubted[query], near.codes[query, rank]
        votes[cell] += 1
        if witnesses[cell] < 0:
            witnesses[cell] = near.rows[query, rank]


def _once_per_pair(doubts: Sequence[Doubt]) -> list[Doubt]:
    """Two twins that differ accuse each other. Keep the likelier accusation."""
    kept: dict[int | None, Doubt] = {}
    for doubt in doubts:
        if doubt.other_row not in kept:
            kept[doubt.row] = doubt
    return list(kept.values())
