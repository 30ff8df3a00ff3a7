"""BERTScore for all rows of the revision table together, so that a sentence in several is encoded once."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glossator_models.artefacts import has_artefact
from glossator_models.evaluation.revision_cache import folder_for, kept
from glossator_models.progress import Progress
from glossator_models.revision.bertscore import BertScorer

_PAIRS_AT_ONCE = 256


class Outputs(NamedTuple):
    written: Sequence[str]
    removed: Sequence[str]


def mean_bertscores(scorer: BertScorer, rows: Sequence[Outputs], cache: Path, progress: Progress) -> list[list[float]]:
    """Each row's mean precision, recall and F1. `cache` keeps them."""
    folders = [folder_for(cache, scorer.model, row) for row in rows]
    owed = (row for row, folder in zip(rows, folders, strict=True) if not has_artefact(folder))
    pairs = sorted({pair for row in owed for pair in zip(*row, strict=True)}, key=lambda pair: pair[::-1])
    scores: dict[tuple[str, str], NDArray[np.float32]] = {}
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        progress("BERTScore", start, len(pairs))
        batch = pairs[start : start + _PAIRS_AT_ONCE]
        scores |= dict(zip(batch, np.column_stack(scorer.score(*zip(*batch, strict=True))), strict=True))

    def mean(row: Outputs) -> list[float]:
        return [float(value) for value in np.mean([scores[pair] for pair in zip(*row, strict=True)], axis=0)]

    return [kept(folder, "means", partial(mean, row)) for row, folder in zip(rows, folders, strict=True)]
