"""What importing, indexing and learning cost, and how that grows. A kept project has the figures of its build."""

from dataclasses import replace

from bench import Bench
from projects import build


def measure(bench: Bench) -> None:
    report = bench.report
    bare = {plan.sentences: replace(plan, percent=0) for plan in bench.plans}
    for plan in (*bare.values(), *bench.plans):
        cost = build(plan)
        work = f"Take in and learn from {plan.percent}% labelled" if plan.percent else "Import and index"
        disk = sum(path.stat().st_size for path in plan.folder.rglob("*")) / 1e6
        report.heading(f"Building {plan}")
        report.growth(f"{work}: processor", cost.cpu_seconds, "CPU s", plan.sentences, with_corpus=True)
        report.growth(f"{work}: clock", cost.seconds, "s", plan.sentences, with_corpus=True)
        report.growth(f"{work}: disk", disk, "MB", plan.sentences, with_corpus=True)
        report.memory(f"{work}: peak memory", cost.megabytes)
