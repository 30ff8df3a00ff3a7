"""Search through the Python API: its time with each filter, and what it finds beside a full scan."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from bench import Bench
from projects import Plan
from report import timed

from glossator.labelling.corpus import Corpus, current_corpus
from glossator.service import Service
from glossator.settings import Settings
from glossator_models.index import SentenceIndex
from glossator_models.labels import UNLABELLED
from glossator_models.similar import prepare_search, similar_sentences

_TOP = 20

Options = Callable[[int], dict[str, Any]]


def measure(bench: Bench) -> None:
    for plan in bench.plans:
        bench.report.heading(f"Search in Python: {plan}")
        with bench.copy_of(plan) as folder:
            service, began = Service(Settings.load(folder, {})), time.perf_counter()
            corpus = current_corpus(service, service.find_project(1).id)
            prepare_search(corpus.index)
            bench.report.time("Open the project for searching", time.perf_counter() - began)
            _measure(bench, plan, corpus)
            service.store.close()


def _measure(bench: Bench, plan: Plan, corpus: Corpus) -> None:
    index, report = corpus.index, bench.report
    rows = np.random.default_rng(0).integers(index.size, size=5 * bench.runs).tolist()
    scan = _bare_scan(index, rows[: bench.runs]) if bench.baselines else None
    labels = cache(lambda number: plan.document(number).labels)

    def truth(row: int) -> str:
        """The label that the sentence was made up with."""
        start = index.span(row).start
        return next(label for _, end, label in labels(corpus.entry_at(row).number) if end > start)

    if checked := rows[: bench.checked]:
        report.row("Annoy alone, beside the top cosines", f"{_annoy_recall(index, checked):.3f} of the top {_TOP}")
    for name, options in _filters(corpus).items():
        seconds = [timed(similar_sentences, index, row, _TOP, **options(row)) for row in rows]
        report.time(f"Similar sentences, {name}", seconds, within=0.05, baseline=scan)
        recall, gain = [], []
        for row in checked:
            found = similar_sentences(index, row, _TOP, **options(row))
            exact = similar_sentences(index, row, _TOP, exhaustive=True, **options(row))
            # A row that ties with the full scan's last counts as found, and one that is lacking as missed.
            recall += [place < len(found) and found[place].score >= exact[-1].score for place in range(len(exact))]
            ours, theirs = (sum(truth(other) == truth(row) for other, _ in some) for some in (found, exact))
            gain.append((ours - theirs) / _TOP)
        if recall:
            share, more = np.mean(recall), np.mean(gain)
            figures = f"{share:.3f} of its top {_TOP}; P@{_TOP} {more:+.3f}"
            met = share >= 0.98 and more >= -0.01
            report.row(f"Beside a full scan, {len(gain)} searches", figures, "", ".98; -.01", met)


def _filters(corpus: Corpus) -> dict[str, Options]:
    """By name, the options of a search from a row."""
    index, unlabelled = corpus.index, corpus.labels.codes == UNLABELLED
    page = {"beliefs": corpus.beliefs, "distinct": True}

    def word(row: int, pick: Callable[..., str]) -> str:
        return pick(index.text(row * 7 % index.size).split(), key=len)

    return {
        "without labels": lambda row: {},
        "as the page asks": lambda row: page,
        "unlabelled only": lambda row: {**page, "allowed": unlabelled},
        "containing a long word": lambda row: {**page, "containing": word(row, max)},
        "containing a short word": lambda row: {**page, "containing": word(row, min)},
    }


def _annoy_recall(index: SentenceIndex, rows: list[int]) -> float:
    """Annoy is one of the search's two sources of candidates."""
    vectors = index.vectors(rows)
    exact = index.nearest(vectors, min(_TOP, index.size))[0]
    found = (index.digests(index.roughly_nearest(vector, 4 * _TOP)) for vector in vectors)
    return float(np.mean([np.isin(index.digests(best), some) for best, some in zip(exact, found, strict=True)]))


def _bare_scan(index: SentenceIndex, rows: list[int]) -> list[float]:
    """The top cosines among all vectors, held in memory as floats."""
    vectors, top = index.vectors(np.arange(index.size)), min(_TOP, index.size)
    return [timed(lambda query: np.argpartition(vectors @ query, -top)[-top:], vectors[row]) for row in rows]
