"""Label Studio's time limits, with as much going on at once as there can be."""

import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from threading import Event

from bench import Bench
from calls import Caller, task_of
from projects import Plan
from running import Server

from glossator.files.cases import read_cases
from glossator.studio.templates import make_config
from glossator_models.revision.cases import pair_from_case

_AT_ONCE = 1000
_LIMITS = {"Health": 1, "Setup": 3, "An annotation event": 1}


def measure(bench: Bench) -> None:
    report, plan = bench.report, bench.plans[-1]
    indexed = [task_of(plan.document(number)) for number in plan.numbers[-_AT_ONCE:]]
    new = [bench.author.document(plan.numbers.stop + place, plan.length) for place in range(len(indexed))]
    report.heading(f"Label Studio's limits under load: {plan}")
    with bench.serving(plan) as server:
        caller = plan.caller(server)

        def predict(name: str, tasks: list[dict[str, object]]) -> None:
            answer = caller.predict(tasks)
            answered = answer.content.count(b'"model_version"')
            report.time(f"Predict {len(tasks):,} {name}: {answered:,} answered", answer.seconds, within=100)

        caller.predict(indexed[:1])
        server.settle()
        predict("indexed tasks at once", indexed)
        busy = "while indexing" + (" and training the reviser" if bench.cases else "")
        if bench.cases:
            _start_training(bench, server)
        report.time(f"An event with {len(new):,} new tasks", caller.add(new).seconds, within=1)
        opened = [caller.predict([task_of(one)]).seconds for one in new[-max(1, bench.runs // 4) :]]
        report.time(f"Open one of the last of them, {busy}", opened, within=100)
        with _annotating(plan, caller) as seconds:
            predict(f"of them at once, {busy}", list(map(task_of, new)))
        for name, limit in _LIMITS.items():
            report.time(f"{name}, meanwhile: the slowest of {len(seconds[name])}", max(seconds[name]), within=limit)
        if bench.cases:
            report.row("The reviser was still training at the end", "yes" if server.busy("retrain") else "no")
        report.memory("Memory of the server and its jobs", server.megabytes())


@contextmanager
def _annotating(plan: Plan, caller: Caller) -> Iterator[dict[str, list[float]]]:
    """Someone submits a document every second. Yields the time of each call, by name."""
    seconds, ended = defaultdict(list), Event()

    def work() -> None:
        for number in cycle(plan.numbers):
            calls = caller.health(), caller.setup(), caller.annotate(plan.document(number))
            for name, call in zip(_LIMITS, calls, strict=True):
                seconds[name].append(call.seconds)
            if ended.wait(1):
                return

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        try:
            yield seconds
        finally:
            ended.set()
        working.result()


def _start_training(bench: Bench, server: Server) -> None:
    """Import the cases into a second project as published judgments, and wait for its job to begin."""
    assert bench.cases
    tasks, annotations = [], []
    for number, case in enumerate(read_cases(bench.cases), 10**6):
        tasks.append({"id": number, "data": {"facts": case.facts, "draft": pair_from_case(case).draft}})
        revised = {"from_name": "revised", "to_name": "draft", "type": "textarea", "value": {"text": [case.view]}}
        annotations.append({"id": number, "task": number, "result": [revised]})
    caller = Caller(server.http, 100, make_config("revision", []))
    caller.event("ANNOTATIONS_CREATED", annotation=annotations, task=tasks)
    caller.event("START_TRAINING")
    time.sleep(2)
