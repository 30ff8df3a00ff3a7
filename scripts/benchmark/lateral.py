"""The lateral page's calls, and the other pages, as a signed-in browser makes them."""

import random
import re
from collections.abc import Callable
from typing import Any
from uuid import uuid4

import httpx
from bench import Bench
from calls import Answer, timed_call
from projects import Plan
from running import Server

_PAGE = "/projects/1/lateral"
_BATCH = 300

Query = dict[str, Any]


def measure(bench: Bench) -> None:
    for plan in bench.plans:
        bench.report.heading(f"The pages: {plan}")
        with bench.serving(plan) as server, httpx.Client(base_url=server.url, timeout=600, trust_env=False) as http:
            _sign_in(http)
            _measure(bench, plan, server, http)


def _sign_in(http: httpx.Client) -> None:
    def csrf(path: str) -> str:
        return re.findall('name="csrf-token" content="(.*?)"', http.get(path).text)[0]

    http.post("/sign-in", data={"token": "token", "csrf": csrf("/sign-in")})
    http.headers["X-CSRF-Token"] = csrf("/")


def _measure(bench: Bench, plan: Plan, server: Server, http: httpx.Client) -> None:
    report, runs, chance = bench.report, bench.runs, random.Random(0)

    def seed() -> Query:
        document = plan.document(chance.choice(plan.numbers))
        return {"task": document.number, "at": chance.choice(document.labels)[0]}

    def word(pick: Callable[..., str]) -> str:
        return pick(chance.choice(bench.author.sentences)[0].split(), key=len)

    def similar(**query: Any) -> Answer:
        return timed_call(http, f"{_PAGE}/similar", **{"top": 20, **seed(), **query})

    report.time("The first search after the server starts", similar().seconds)
    server.settle()
    for name in ("overview", "documents", "document"):
        tasks = [chance.choice(plan.numbers) for _ in range(runs)]
        seconds = [timed_call(http, f"{_PAGE}/{name}", task=task, around=task).seconds for task in tasks]
        report.time(f"Load the {name}", seconds)
    filters: dict[str, Callable[[], Query]] = {
        "no filter": dict,
        "unlabelled only": lambda: {"unlabelled": True},
        "in one document": lambda: {"scope": "document"},
        "containing a long word": lambda: {"containing": word(max)},
        "containing a short word": lambda: {"containing": word(min)},
        "unlabelled, containing a word": lambda: {"unlabelled": True, "containing": word(max)},
    }
    for name, options in filters.items():
        report.time(f"Similar sentences, {name}", [similar(**options()).seconds for _ in range(5 * runs)], within=0.05)

    applied, after, undone, after_undo = [], [], [], []
    for _ in range(runs):
        query = seed()
        rows = similar(top=_BATCH, **query).json()["rows"]
        picks = [{name: row[name] for name in ("task", "start", "text")} for row in rows]
        step = {"id": uuid4().hex, "label": bench.author.names[0], "query": query, "picks": picks}
        applied.append(timed_call(http, f"{_PAGE}/batches", step).seconds)
        after.append(similar(unlabelled=True).seconds)
        undone.append(timed_call(http, f"{_PAGE}/batches/{step['id']}/undo", {}).seconds)
        after_undo.append(similar(unlabelled=True).seconds)
    report.time(f"Apply a batch of {_BATCH}", applied, within=0.2)
    report.time("Similar sentences, straight after that", after, within=0.05)
    report.time("Undo it", undone, within=0.2)
    report.time("Similar sentences, straight after that", after_undo, within=0.05)
    for name, path in {"list of batches": f"{_PAGE}/batches", "project page": "/projects/1/project"}.items():
        report.time(f"Load the {name}", [timed_call(http, path).seconds for _ in range(max(1, runs // 4))])
    report.memory("Memory of the server and its jobs", server.megabytes())
