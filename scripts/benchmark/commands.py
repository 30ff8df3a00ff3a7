"""The commands, each from its start to its end."""

import json

from bench import Bench
from running import run_command

from glossator.files.corpus import read_corpus


def measure(bench: Bench) -> None:
    report, corpus = bench.report, bench.corpus
    report.heading(f"Commands on {corpus.name}")
    with bench.scratch() as folder:
        text = folder / "document.txt"
        text.write_text(bench.author.document(0, min(10_000, bench.plans[-1].sentences)).text, encoding="utf-8")
        report.time("`--help`", [run_command(folder, "--help") for _ in range(min(3, bench.runs))])
        report.time(f"`split`, {text.stat().st_size / 1e6:.1f} MB", run_command(folder, "split", text))
        query = ("similar", corpus, "--query", bench.author.sentences[0][0])
        report.time("`similar --query`, with nothing cached", run_command(folder, *query))
        report.time("`similar --query`, again", run_command(folder, *query))
        report.time("`similar --all`", run_command(folder, "similar", corpus, "--all"))
        records = read_corpus(corpus).records
        partial = [row if place < len(records) // 5 else {**row, "label": None} for place, row in enumerate(records)]
        (folder / "partial.json").write_text(json.dumps(partial), encoding="utf-8")
        report.time("`label`, from a fifth of the labels", run_command(folder, "label", folder / "partial.json"))
    for plan in {plan.sentences: plan for plan in bench.plans}.values():
        report.heading(f"Commands on {plan}")
        with bench.copy_of(plan) as folder:
            report.time("`status`", run_command(folder, "status"))
            report.time("`export`", run_command(folder, "export"))
            report.time("`backup`", run_command(folder, "backup", folder.parent / "backup"))
