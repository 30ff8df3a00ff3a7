"""Agreement between annotators: Krippendorff's alpha, for each label and over all of them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import krippendorff
import numpy as np

Unit = tuple[str | None, ...]
"""What each of two or more people gave one sentence. None is a sentence that they left without a label."""

ENOUGH = 20
"""With fewer sentences than this, one of them moves alpha by about a tenth."""


@dataclass(frozen=True)
class LabelAgreement:
    """Of the `sentences` to which anyone gave the label, everyone did for `agreed`.

    `alpha` is None if they are too few, or if nobody ever chose otherwise. `instead` counts the other choices.
    """

    alpha: float | None
    sentences: int
    agreed: int
    instead: Counter[str | None]


@dataclass(frozen=True)
class Agreement:
    alpha: float | None
    sentences: int
    agreed: int
    labels: Mapping[str, LabelAgreement]


def measure_agreement(units: Mapping[Unit, int], names: Sequence[str]) -> Agreement:
    """`units` counts the sentences with each combination of labels. `sentences` leaves out those nobody labelled."""
    repeats = np.array(list(units.values()), int)
    people = np.array([len(unit) for unit in units], int)
    labels, alphas, weights = {}, [], []
    for name in (*names, None):
        given = np.array([unit.count(name) for unit in units], int)
        alpha = None
        if weight := int(given @ repeats) * int((people - given) @ repeats):
            counts = np.repeat(np.column_stack([given, people - given]), repeats, axis=0)
            alpha = float(krippendorff.alpha(value_counts=counts, level_of_measurement="nominal"))
            alphas.append(alpha)
            weights.append(weight)
        if name is not None:
            sentences, agreed = int(repeats[given > 0].sum()), int(repeats[given == people].sum())
            labels[name] = LabelAgreement(
                alpha if sentences >= ENOUGH else None, sentences, agreed, _instead(units, name)
            )
    sentences = sum(count for unit, count in units.items() if any(label is not None for label in unit))
    # Weighted by expected disagreement, this mean is the nominal alpha, without a table of sentences by labels squared.
    overall = float(np.average(alphas, weights=weights)) if alphas and sentences >= ENOUGH else None
    return Agreement(overall, sentences, sum(label.agreed for label in labels.values()), labels)


def _instead(units: Mapping[Unit, int], name: str) -> Counter[str | None]:
    others: Counter[str | None] = Counter()
    for unit, count in units.items():
        if name in unit:
            others.update(dict.fromkeys((label for label in unit if label != name), count))
    return others
