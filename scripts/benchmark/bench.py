"""What every section is given."""

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import stock
from made_up import Author
from projects import Plan, build, copy_project
from report import Report, timed
from running import Server, serving
from stand_in import standing_in

from glossator.review.companion import ensure_companion

DOCUMENT_SENTENCES = 300


@dataclass(frozen=True)
class Bench:
    """`plans` are the projects to measure, smallest first."""

    corpus: Path
    author: Author
    cases: Path | None
    keep: Path
    plans: Sequence[Plan]
    runs: int
    checked: int
    baselines: bool
    report: Report = field(default_factory=Report)

    @property
    def reviser(self) -> Path:
        return self.keep / "reviser"

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        # Beside the projects, because a copy links to their files.
        with TemporaryDirectory(dir=self.keep) as folder:
            yield Path(folder)

    @contextmanager
    def copy_of(self, plan: Plan) -> Iterator[Path]:
        build(plan)
        with self.scratch() as folder:
            copy_project(plan, folder / "data")
            yield folder / "data"

    @contextmanager
    def serving(self, plan: Plan) -> Iterator[Server]:
        """A copy of the project, as `connect` leaves one: its jobs renew predictions and stock review tasks."""
        with self.copy_of(plan) as folder, standing_in(plan.config) as settings, serving(folder, settings) as server:
            service = server.service
            ensure_companion(service, service.require_studio(), service.find_project(1), server.url)
            yield server

    @cached_property
    def stock_encoding(self) -> list[float] | None:
        """Encoding a document in the request, with the model loaded."""
        if not self.baselines:
            return None
        documents = [self.author.document(-number, DOCUMENT_SENTENCES).sentences for number in range(1, 4)]
        return apart(_encode, documents[: self.runs])

    @cached_property
    def stock_training(self) -> float | None:
        """Retraining on 40 of the corpus's documents in the request."""
        return apart(_train, self.author.sentences[: self.author.starts[:41][-1] or None]) if self.baselines else None


def apart(work: Callable[..., Any], *arguments: Any) -> Any:
    """In a new process, which takes its libraries and its memory with it when it ends."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def _encode(documents: Sequence[Sequence[str]]) -> list[float]:
    encode = stock.encoder()
    encode(documents[0][:32])
    return [timed(encode, sentences) for sentences in documents]


def _train(labelled: Sequence[tuple[str, str]]) -> float:
    return timed(stock.trainer(), *zip(*labelled, strict=True))
