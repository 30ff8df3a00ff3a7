"""Projects of a given size, built once through a real server and kept. A build that is stopped resumes."""

import json
import os
import shutil
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from calls import Caller
from made_up import SENTENCES, Author, MadeUp
from running import Server, serving

from glossator.console import progress_bars
from glossator.labelling.corpus import index_folder
from glossator.store.database import chunks
from glossator.studio.templates import make_config
from glossator_models.index import SentenceIndex

_RECORD = "benchmark.json"

_LONGEST = 80
"""Characters in a project's made-up sentences. Encoding them is nearly all that a build costs, and goes by length."""


@dataclass
class Cost:
    """Of the server and its jobs together."""

    seconds: float = 0
    cpu_seconds: float = 0
    megabytes: float = 0
    finished: bool = False


@dataclass(frozen=True)
class Plan:
    """`sentences` in tasks of `length` sentences each, of which `percent` are labelled."""

    author: Author
    keep: Path
    sentences: int
    length: int = SENTENCES
    percent: int = 0

    @property
    def folder(self) -> Path:
        return self.keep / f"{self.sentences}-by-{self.length}-labelled-{self.percent}"

    @property
    def numbers(self) -> range:
        return range(1, self.sentences // self.length + 1)

    @property
    def labelled(self) -> range:
        return self.numbers[: -(-len(self.numbers) * self.percent // 100)]

    def document(self, number: int) -> MadeUp:
        return self.author.document(number, self.length, _LONGEST)

    @property
    def config(self) -> str:
        return make_config("sentences" if self.length == 1 else "documents", self.author.names)

    def caller(self, server: Server) -> Caller:
        return Caller(server.http, 1, self.config)

    def __str__(self) -> str:
        return f"{self.sentences:,} sentences in {len(self.numbers):,} tasks, {self.percent}% labelled"


def build(plan: Plan) -> Cost:
    """What it cost to import and index the tasks or, with labels, to take those in and learn from them."""
    record = plan.folder / _RECORD
    if not record.exists():
        shutil.rmtree(plan.folder, ignore_errors=True)
        if plan.percent:
            build(bare := replace(plan, percent=0))
            copy_project(bare, plan.folder)
        plan.folder.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(asdict(Cost())))
    cost = Cost(**json.loads(record.read_text()))
    if not cost.finished:
        with serving(plan.folder) as server:
            _fill(plan, server, cost, lambda: record.write_text(json.dumps(asdict(cost))))
    return cost


def _fill(plan: Plan, server: Server, cost: Cost, save: Callable[[], object]) -> None:
    caller = plan.caller(server)
    send, numbers = (caller.annotate_all, plan.labelled) if plan.percent else (caller.add, plan.numbers)
    batches = [list(map(plan.document, batch)) for batch in chunks(numbers, 100 if plan.length > 1 else 5000)]
    began, cpu_before = time.monotonic() - cost.seconds, cost.cpu_seconds
    for batch in batches:
        send(batch)
    with progress_bars() as progress:

        def finished() -> bool:
            cost.finished = not server.busy("index", "compact", "learn")
            cost.seconds, cost.cpu_seconds = time.monotonic() - began, cpu_before + server.cpu_seconds()
            cost.megabytes = max(cost.megabytes, server.megabytes())
            save()
            progress(f"Building {plan.folder.name}", len(open_index(server).keys), len(plan.numbers))
            return cost.finished

        server.wait(finished, min(5, plan.sentences / 50_000))


def open_index(server: Server) -> SentenceIndex:
    return SentenceIndex.open(index_folder(server.service, server.service.find_project(1)))


def copy_project(plan: Plan, target: Path) -> None:
    """Arrays and models are never changed in place, so the copy shares them."""

    def copy(source: str, destination: str) -> object:
        shared = source.endswith((".npy", ".annoy", ".onnx"))
        return os.link(source, destination) if shared else shutil.copy(source, destination)

    shutil.copytree(plan.folder, target, copy_function=copy, ignore=shutil.ignore_patterns(_RECORD, "*.log"))
