"""Revising drafts, and masking views to make training pairs."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import stock
from bench import Bench, apart
from calls import Caller
from report import timed
from running import serving

from glossator.files.cases import read_cases
from glossator.studio.templates import make_config
from glossator_models.artefacts import has_artefact
from glossator_models.documents import Span
from glossator_models.revision.cases import Case, Pair, pair_from_case

_MASKED = 20


def measure(bench: Bench) -> None:
    assert bench.cases
    report, cases = bench.report, read_cases(bench.cases)
    first, *pairs = map(pair_from_case, cases[-1 - 2 * bench.runs :])
    report.heading("Revision")
    with bench.scratch() as folder, serving(folder) as server:
        caller = Caller(server.http, 1, make_config("revision", []))
        tasks = [{"id": n, "data": {"facts": one.facts, "draft": one.draft}} for n, one in enumerate([first, *pairs])]
        seconds = [caller.predict([task]).seconds for task in tasks]
    report.time("The first draft after the server starts, untrained", seconds[0])
    report.time("Revise a draft over HTTP, untrained", seconds[1:], within=1)
    if has_artefact(bench.reviser):
        seconds = apart(_revise, bench.reviser, [first, *pairs])
        report.time("Load the trained reviser, and revise a first draft", seconds[0])
        report.time("Revise a draft in Python, trained", seconds[1:], within=1)
    else:
        report.row("Revise a draft in Python, trained", "not measured: first run `--only training --keep FOLDER`")
    unmasked = [replace(case, masked=None) for case in cases[: min(_MASKED, bench.runs)]]
    with bench.scratch() as folder:
        began = time.perf_counter()
        ours = apart(_masks, unmasked, folder)
    between = time.perf_counter()
    theirs = apart(stock.masks, unmasked) if bench.baselines else None
    baseline = time.perf_counter() - between if theirs else None
    report.time(f"Mask {len(ours)} views by BERTScore, whole process", between - began, baseline=baseline, times=5)
    if theirs:
        same = sum(own == other for own, other in zip(ours, theirs, strict=True))
        report.row("The same sentence as `bert-score` masks", f"{same} of {len(ours)}")


def _revise(folder: Path, pairs: Sequence[Pair]) -> list[float]:
    began = time.perf_counter()
    from glossator_models.revision.reviser import Reviser

    reviser = Reviser.load(folder)
    loading = time.perf_counter() - began
    first, *others = (timed(reviser.revise, pair.facts, pair.draft, without={pair.id}) for pair in pairs)
    return [loading + first, *others]


def _masks(cases: Sequence[Case], cache: Path) -> list[Span | None]:
    from glossator_models.revision.masking import mask_views

    return [case.masked for case in mask_views(cases, cache)]
