"""Training the default reviser from nothing. The result is kept for timing revisions."""

import shutil

from bench import Bench
from running import run_command

from glossator.files.cases import read_cases


def measure(bench: Bench) -> None:
    assert bench.cases
    shutil.rmtree(bench.reviser, ignore_errors=True)
    bench.report.heading("Training the reviser")
    with bench.scratch() as folder:
        seconds = run_command(folder, "train-reviser", bench.cases, "--out", bench.reviser)
    bench.report.time(f"`train-reviser`, {len(read_cases(bench.cases)):,} cases", seconds, within=11 * 60)
