"""A project with its review project, against a Label Studio that lives in memory."""

import re
from dataclasses import replace
from html import unescape
from itertools import count

import pytest
from sqlalchemy import select

from glossator.labelling.corpus import current_corpus
from glossator.review.companion import ensure_companion
from glossator.review.seeds import ask_about
from glossator.store.tables import Batch
from glossator.studio.client import Webhook
from glossator.studio.messages import read_project, read_task
from glossator.studio.transport import StudioError
from glossator_models.documents import Span
from tests.payloads import Caller, now, run_jobs

BACKEND = "http://glossator.test:9090"
on_both_databases = pytest.mark.usefixtures("either_database")


class MemoryStudio:
    """The calls that review tasks make. `calls` lists their names, and `failing` names one whose reply is lost."""

    def __init__(self, client):
        self.client, self.reviews, self.hooks = client, None, {}
        self.calls, self.failing, self.drafts = [], None, set()
        self._projects = count(2)

    def _called(self, name):
        self.calls.append(name)
        if name == self.failing:
            self.failing = None
            raise StudioError("The connection was lost.")

    def project(self, number):
        self._called("project")
        return (
            read_project(self.reviews.event("")["project"]) if self.reviews and self.reviews.number == number else None
        )

    def create_project(self, title, config, **settings):
        self.reviews = Caller(self.client, config, next(self._projects), "seed")
        return self.project(self.reviews.number)

    def update_project(self, number, **settings):
        return self.project(number)

    def call(self, method, path, json=None, **params):
        return {"columns": []}

    def delete_project(self, number):
        self.reviews = None

    def webhooks(self, number):
        self._called("webhooks")
        return [self.hooks[number]] if number in self.hooks else []

    def save_webhook(self, webhook, number, url, headers):
        assert (webhook is None) == (number not in self.hooks), "a second webhook"
        self.hooks[number] = Webhook(number, url, headers, True)

    def import_tasks(self, number, tasks):
        # As in Label Studio, an import goes on from the highest number that is still there.
        numbered = enumerate(tasks, max(self.reviews.tasks, default=100) + 1)
        made = [{"id": n, "updated_at": now(), "overlap": 1, "is_labeled": False, **task} for n, task in numbered]
        self.reviews.tasks |= {task["id"]: task for task in made}
        self.reviews.send(self.reviews.event("TASKS_CREATED", tasks=made))
        self._called("import_tasks")
        return [task["id"] for task in made]

    def update_task(self, number, **fields):
        self._called("update_task")
        if number not in self.reviews.tasks:
            raise StudioError("Not found.", 404)
        self.reviews.tasks[number] = {**self.reviews.tasks[number], **fields, "updated_at": now()}

    def delete_task(self, number):
        del self.reviews.tasks[number]
        self.reviews.send(self.reviews.event("TASKS_DELETED", tasks=[{"id": number}]))

    def task_stamps(self, number):
        return dict.fromkeys(self.reviews.tasks, 0.0)

    def tasks(self, number, ids):
        found = [read_task(self.reviews.tasks[task]) for task in ids if task in self.reviews.tasks]
        return [replace(task, has_draft=task.id in self.drafts) for task in found]


def rows(task):
    """A review task's options, by the sentence that each shows."""
    shown = {}
    for option in task["data"]["options"]:
        sentence = re.sub(r"<del>.*?</del> |</?mark>", "", option["html"].split("<span")[0])
        shown[unescape(sentence)] = option
    return shown


class Desk:
    def __init__(self, service, caller, monkeypatch):
        self.service, self.caller, self.studio = service, caller, MemoryStudio(caller.client)
        monkeypatch.setattr(service, "studio", lambda: self.studio)
        caller.send(caller.event("PROJECT_UPDATED"))

    @property
    def project(self):
        return self.service.find_project(1)

    def connect(self, backend=BACKEND):
        with self.service.store.writing(self.project.id) as (_, project):
            project.backend_url = backend
        ensure_companion(self.service, self.studio, project, backend)

    def work(self, *more):
        assert run_jobs(self.service, "index", "collect", "review", *more) == []

    def open_tasks(self):
        """In the order of the stream."""
        waiting = [task for task in self.studio.reviews.tasks.values() if not task["is_labeled"]]
        return sorted(waiting, key=lambda task: (task["overlap"] == 1, task["id"]))

    def offering(self, sentence):
        (task,) = [task for task in self.open_tasks() if sentence in rows(task)]
        return task

    def now(self, task):
        return self.studio.reviews.tasks[task["id"]]

    def submit(self, task, label, sentences=None, *, also=(), work=True, **options):
        """As from an editor that opened `task` as given; by default with every row ticked."""
        ticks = [option["value"] for text, option in rows(task).items() if sentences is None or text in sentences]
        result = [
            {"from_name": name, "to_name": "seed", "type": "choices", "value": {"choices": values}}
            for name, values in (("label", [label]), ("members", [*ticks, *also]))
        ]
        number = self.studio.reviews.annotate(task["id"], result, **options)
        if work:
            self.work()
        return number

    def delete_annotation(self, number):
        self.studio.reviews.send(self.studio.reviews.event("ANNOTATIONS_DELETED", annotations=[{"id": number}]))
        self.work()

    def delete_documents(self, *numbers):
        self.caller.send(self.caller.event("TASKS_DELETED", tasks=[{"id": number} for number in numbers]))
        self.work()

    def edit(self, number, text):
        self.caller.send(self.caller.event("TASKS_CREATED", tasks=[self.caller.task(number, text)]))
        self.work()

    def ask(self, number, sentence):
        entries = current_corpus(self.service, self.project.id).entries.values()
        start = self.caller.tasks[number]["data"]["decision"].index(sentence)
        task_id = next(entry.id for entry in entries if entry.number == number)
        return ask_about(self.service, self.project, task_id, Span(start, start + len(sentence)))

    def labels(self):
        """Every label that counts, by document number and sentence."""
        corpus = current_corpus(self.service, self.project.id)
        return {
            (entry.number, corpus.index.text(row)): corpus.labels.name(row)
            for entry in corpus.entries.values()
            for row in corpus.rows(entry)
            if corpus.labels.name(row)
        }

    def batches(self):
        with self.service.store.session() as session:
            return session.scalars(select(Batch).order_by(Batch.created_at)).all()


RULE = "A landlord must return the whole deposit within thirty days."
ROOMS = ("bedroom", "kitchen", "hall", "bathroom")
DAMP = [f"The inspector found damp and mould on the north wall of the {room}." for room in ROOMS]
ODD = ["Costs follow events", "Nobody appeared yesterday", "Quiet enjoyment matters here", "Leave is refused"]
DOCUMENTS = [f"{damp}\n\n{odd}\n\n{RULE}" for damp, odd in zip(DAMP, ODD, strict=True)]
