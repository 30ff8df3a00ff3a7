"""The table of results, printed in Markdown a row at a time."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import click
import numpy as np

Seconds = float | Sequence[float]


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def _duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"
    return f"{seconds:.{int(seconds < 100)}f} s"


def _p95(seconds: Seconds) -> float:
    return float(np.percentile(seconds, 95))


class Report:
    def __init__(self) -> None:
        self._smallest: dict[str, tuple[int, float]] = {}

    def heading(self, title: str) -> None:
        click.echo(f"\n## {title}\n\n| Work | Glossator | Baseline | Target | |\n|---|---|---|---|---|")

    def row(self, work: str, figure: str, baseline: str = "", target: str = "", met: bool | None = None) -> None:
        verdict = "" if met is None else "met" if met else "**missed**"
        click.echo(f"| {work} | {figure} | {baseline} | {target} | {verdict} |")

    def time(
        self,
        work: str,
        seconds: Seconds,
        *,
        within: float | None = None,
        baseline: Seconds | None = None,
        times: float | None = None,
    ) -> None:
        """The 95th percentile, which should be `within` so many seconds and `times` as fast as the baseline's."""
        ours = _p95(seconds)
        figure = _duration(ours)
        if isinstance(seconds, Sequence) and len(seconds) > 1:
            figure += f" (median {_duration(float(np.median(seconds)))} of {len(seconds)})"
        targets = {} if within is None else {_duration(within): ours <= within}
        compared = ""
        if baseline is not None:
            ratio = _p95(baseline) / ours
            compared = f"{_duration(_p95(baseline))}, {ratio:,.1f}×"
            targets |= {} if times is None else {f"{times}×": ratio >= times}
        self.row(work, figure, compared, ", ".join(targets), all(targets.values()) if targets else None)

    def growth(self, work: str, value: float, unit: str, sentences: int, *, with_corpus: bool) -> None:
        """Compared with the smallest project of this run. A cost should grow `with_corpus` at most, or not at all.

        The bounds leave room for noise: a quarter more than the corpus's growth, or a doubling.
        """
        small, base = self._smallest.setdefault(work, (sentences, value))
        figure = f"{value:,.{int(value < 100)}f} {unit}"
        if sentences <= small or not base:
            self.row(work, figure)
            return
        bound = 1.25 * sentences / small if with_corpus else 2
        compared = f"{value / base:.1f} times that at {small:,}"
        self.row(work, figure, compared, f"{bound:g} times", value / base <= bound)

    def memory(self, work: str, megabytes: float) -> None:
        self.row(work, f"{megabytes:,.0f} MB", "", "3,000 MB", megabytes <= 3000)
