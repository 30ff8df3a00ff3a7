"""A simulation: does labelling the documents with the lowest score first teach more than a random order?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from glossator_models.evaluation.labels import FOLDS, Benchmark, glossator_guesses
from glossator_models.labeller import Suggester, train_labeller
from glossator_models.labeller.assessment import macro_f1
from glossator_models.labeller.examples import batches
from glossator_models.progress import Progress, no_progress

# Each round adds this share of the training documents. The first round's are drawn at random for both orders.
ROUND_SHARE = 0.05
ROUNDS = 5
RANDOM_ORDERS = 2


@dataclass(frozen=True)
class OrderingPoint:
    """Means over the folds. `standard_error` is that of the difference between the two orders' macro-F1."""

    documents: int
    lowest_first_macro_f1: float
    random_macro_f1: float
    standard_error: float
    lowest_first_sentences: float
    random_sentences: float


def simulate_ordering(benchmark: Benchmark, progress: Progress = no_progress) -> list[OrderingPoint]:
    step = max(1, round(ROUND_SHARE * len(benchmark.keys) * (FOLDS - 1) / FOLDS))
    fewest = min(len(training) for training, _ in benchmark.folds())
    sizes = range(2 * step, min(ROUNDS * step, fewest) + 1, step)
    random = Random(0)
    # By fold, size, order (lowest first, then random) and measure (macro-F1, then sentences labelled).
    results = np.zeros((FOLDS, len(sizes), 2, 2))
    for fold, (pool, test) in enumerate(benchmark.folds()):
        orders = [pool[:step] + random.sample(pool[step:], len(pool) - step) for _ in range(RANDOM_ORDERS)]
        for turn, chosen in enumerate(_lowest_first(benchmark, pool, step, len(sizes))):
            progress("Simulating the order of work", fold * len(sizes) + turn, FOLDS * len(sizes))
            by_chance = [_outcome(benchmark, order[: len(chosen)], test) for order in orders]
            results[fold, turn] = _outcome(benchmark, chosen, test), np.mean(by_chance, axis=0)
    errors = (results[..., 0, 0] - results[..., 1, 0]).std(axis=0, ddof=1) / np.sqrt(FOLDS)
    return [
        OrderingPoint(size, ours[0], chance[0], error, ours[1], chance[1])
        for size, (ours, chance), error in zip(sizes, results.mean(axis=0).tolist(), errors.tolist(), strict=True)
    ]


def _lowest_first(benchmark: Benchmark, pool: Sequence[str], step: int, rounds: int) -> Iterator[list[str]]:
    """The documents labelled after each round, starting from the first `step` of the pool."""
    chosen, waiting = list(pool[:step]), list(pool[step:])
    for _ in range(rounds):
        labels = benchmark.only(chosen)
        suggester = Suggester(benchmark.index, labels, train_labeller(benchmark.index, labels).labeller)
        scores = [found.score for keys in batches(benchmark.index, waiting) for found in suggester.suggest_many(keys)]
        waiting = [waiting[place] for place in np.argsort(scores, kind="stable").tolist()]
        chosen, waiting = chosen + waiting[:step], waiting[step:]
        yield chosen


def _outcome(benchmark: Benchmark, training: Sequence[str], test: Sequence[str]) -> tuple[float, int]:
    guesses, _ = glossator_guesses(benchmark, training, test)
    return macro_f1(benchmark.truth(test), guesses), len(benchmark.labelled_rows(training))
