"""Label Studio's calls as people annotate, and what follows from them in the jobs."""

import time
from collections.abc import Callable, Iterator
from itertools import count, islice

from bench import DOCUMENT_SENTENCES, Bench
from calls import Caller, region, task_of
from made_up import MadeUp
from projects import Plan
from running import Server

_PATIENCE_SECONDS = 10


def measure(bench: Bench) -> None:
    baselines = bench.stock_encoding, bench.stock_training
    for plan in bench.plans:
        bench.report.heading(f"Label Studio's calls: {plan}")
        with bench.serving(plan) as server:
            _measure(bench, plan, server, *baselines)


def _measure(bench: Bench, plan: Plan, server: Server, encoding: list[float] | None, training: float | None) -> None:
    report, runs, caller = bench.report, bench.runs, plan.caller(server)
    length = 1 if plan.length == 1 else DOCUMENT_SENTENCES
    fresh = (bench.author.document(number, length) for number in count(plan.numbers.stop))
    encoding = encoding if length > 1 else None

    def predict(document: MadeUp) -> float:
        return caller.predict([task_of(document)]).seconds

    predict(plan.document(plan.numbers[-1]))
    report.time("Start the server, and answer the first predict", time.monotonic() - server.began)
    caller.add([next(fresh)])
    predict(next(fresh))
    server.settle()
    report.time("Health", [caller.health().seconds for _ in range(runs)], within=1)

    added = list(islice(fresh, 10))
    work = _cpu_seconds(server, lambda: caller.add(added))
    report.growth(f"Ten more tasks, at {plan.percent}% labelled", work, "CPU s", plan.sentences, with_corpus=False)
    work = _cpu_seconds(server, lambda: caller.annotate(added[0]))
    report.growth(f"One annotation, at {plan.percent}% labelled", work, "CPU s", plan.sentences, with_corpus=False)

    opened = [predict(document) for document in added[1:] * -(-runs // 9)]
    report.time("Predict an indexed task", opened, within=0.15, baseline=encoding, times=10)
    new = [predict(document) for document in islice(fresh, max(1, runs // 4))]
    report.time("Predict a new task", new, baseline=encoding, times=3)
    server.settle()

    probes = [
        caller.predict([task_of(one)], [region(one, *one.labels[0][:2], "Find similar", "glossator_probe")]).seconds
        for one in map(plan.document, plan.numbers[-runs:])
    ]
    report.time("Find similar, from the labelling screen", probes)

    events, setups, predicts = [], [], []
    for submitted, following in zip(range(runs), added[1:] * runs, strict=False):
        events.append(caller.annotate(plan.document(plan.numbers[-1 - submitted % len(plan.numbers)])).seconds)
        setups.append(caller.setup().seconds)
        predicts.append(predict(following))
    report.time("Answer an annotation event", events, within=0.05, baseline=training, times=100)
    report.time("Setup, straight after that", setups, within=3)
    report.time("Predict an indexed task, straight after that", predicts, within=0.15, baseline=encoding, times=10)
    delays = [_delay(bench, server, caller, fresh) for _ in range(max(1, runs // 4))]
    report.time("A new label changes what predict answers", delays, within=2)
    report.memory("Memory of the server and its jobs", server.megabytes())


def _cpu_seconds(server: Server, change: Callable[[], object]) -> float:
    """Of the server and its jobs, until they have done all that follows from the change."""
    before = server.cpu_seconds()
    change()
    server.settle()
    return server.cpu_seconds() - before


def _delay(bench: Bench, server: Server, caller: Caller, fresh: Iterator[MadeUp]) -> float:
    """From sending an unexpected label for a sentence, until its twin in another task is given that label."""
    model, following = islice(fresh, 2)
    text = f"{max(model.sentences, key=len).rstrip('.')} in case {model.number}."
    other = MadeUp(following.number, text, [])

    def suggested() -> list[str]:
        values = [item["value"] for item in caller.predict([task_of(other)]).json()["results"][0]["result"]]
        return [name for value in values for name in value.get("labels") or value["choices"]]

    before = suggested()
    label = next(name for name in bench.author.names if name not in before)
    began = time.monotonic()
    caller.annotate(MadeUp(model.number, text, [(0, len(text), label)]))
    server.wait(lambda: label in suggested() or time.monotonic() > began + _PATIENCE_SECONDS)
    return time.monotonic() - began
