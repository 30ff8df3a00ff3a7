"""How much of the corpus the examples speak for.

Whole documents are a fair sample, so held-out scores hold everywhere. Lateral batches are not: their sentences were
found by their likeness to each other, and a model of a few batches is sure about everything and right about little.
That shows as examples lying closer to one another than unlabelled sentences lie to them.
"""

from dataclasses import dataclass

import numpy as np

from glossator_models.index import SentenceIndex
from glossator_models.labeller.examples import Examples, Floats, Ints
from glossator_models.labeller.neighbours import NeighbourSearch
from glossator_models.labeller.sampling import Sample

PROBES = 60
# The chance that an example lies closer than an unlabelled sentence is 0.5 in a fair sample.
FAIR, CLUSTERED = 0.6, 0.75
CLUSTERED_REACH = 0.5


@dataclass(frozen=True)
class Coverage:
    """The model is fully trusted on a sentence that has a labelled neighbour as similar as `reach`."""

    reach: float
    fair: bool


def measure_coverage(index: SentenceIndex, examples: Examples, sample: Sample) -> Coverage:
    if not sample.by_document:
        return Coverage(0.0, fair=False)
    unlabelled = index.live.copy()
    unlabelled[examples.rows] = False
    mostly_scattered = np.average(sample.scattered, weights=sample.weights) > 0.5
    others = np.flatnonzero(unlabelled & mostly_scattered)
    folds = sample.folds[sample.places]
    inside, outside = [], []
    for fold in np.unique(folds).tolist():
        search = NeighbourSearch(index, sample.examples.select(folds != fold))
        inside.append(_closest(search, sample.examples.rows[folds == fold], fold))
        outside.append(_closest(search, others, fold))
    ours, theirs = np.concatenate(inside), np.concatenate(outside)
    closer = float(np.sign(ours[:, None] - theirs).mean() + 1) / 2 if len(theirs) else 0.5
    tested = float(np.quantile(ours, 0.02))
    reach = np.interp(closer, [FAIR, CLUSTERED], [tested, max(tested, CLUSTERED_REACH)])
    return Coverage(float(reach), fair=closer <= FAIR)


def _closest(search: NeighbourSearch, rows: Ints, seed: int) -> Floats:
    if not len(rows):
        return np.empty(0, np.float32)
    return search.find(np.random.default_rng(seed).choice(rows, min(PROBES, len(rows)), replace=False)).similarities[
        :, 0
    ]
