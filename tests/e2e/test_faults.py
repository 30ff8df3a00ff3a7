"""Whatever fails, what was acknowledged is kept, and work carries on unaided once the fault has passed."""

import os
import random
import resource
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from redis import Redis
from sqlalchemy import func, select

from glossator.demo import processes
from glossator.encoding import model_cache
from glossator.labelling.corpus import current_corpus
from glossator.labelling.marks import marked_tasks
from glossator.store.tables import BatchLabel, Job, Task
from glossator_models.encoders import default_encoder, load_encoder
from tests.e2e.conftest import LOGIN, LabelStudio
from tests.payloads import Caller
from tests.programs import eventually, free_port, label_studio_program, redis_server

DAMP = "The inspector found damp on the bedroom wall."
DUTY = "A landlord must return the deposit within thirty days."
LABELS = {DAMP: "Evidence", DUTY: "Rule"}


def decision(number, sentences=0):
    filler = (
        f"On day {day} the tenant of flat {number} wrote about repair {day * number}." for day in range(sentences)
    )
    return " ".join([DAMP, DUTY, *filler])


class Annotators:
    """Send events straight to a server, as Label Studio would, and remember which were acknowledged."""

    def __init__(self, stack):
        self.stack, self.caller, self.acknowledged = stack, Caller(None), set()
        headers = {"Authorization": stack.service.settings.authorization}
        self.http = httpx.Client(headers=headers, trust_env=False, timeout=100)

    def post(self, path, body, url=None):
        with suppress(httpx.TransportError):
            return self.http.post(f"{url or self.stack.url}{path}", json=body)
        return httpx.Response(599)

    def add(self, numbers, sentences):
        tasks = [self.caller.task(number, decision(number, sentences)) for number in numbers]
        assert self.post("/webhook", self.caller.event("TASKS_CREATED", tasks=tasks)).is_success

    def submit(self, number, url=None):
        if number not in self.caller.tasks:
            self.caller.task(number, decision(number))
        response = self.post("/webhook", self.caller.annotation_event(number, LABELS, author=number % 10), url)
        if response.is_success:
            self.acknowledged.add(number)
        return response

    def suggested(self, number, url=None):
        task = self.caller.task(number, decision(number))
        body = {"project": self.caller.name, "label_config": self.caller.config, "tasks": [task]}
        (result,) = self.post("/predict", body, url).json()["results"]
        return result and {item["value"]["text"]: item["value"]["labels"][0] for item in result["result"]}

    def check_recovered(self):
        """Every acknowledged label is stored, every task is indexed, and a model serves."""
        service = self.stack.service
        project = service.find_project(1)
        assert self.acknowledged
        assert self.acknowledged <= labelled_tasks(service, project)
        eventually(lambda: not current_corpus(service, project.id).unindexed, 240)
        eventually(lambda: current_corpus(service, project.id).served, 240)
        assert self.suggested(10_000) == LABELS


def labelled_tasks(service, project):
    with service.store.session() as session:
        ids = session.scalars(select(Task.id).filter_by(project_id=project.id)).all()
        tasks = marked_tasks(session, project, ids)
        return {one.task.number for one in tasks if {mark.quote: mark.label for mark in one.marks} == LABELS}


def running_jobs(stack, kind):
    with stack.service.store.session() as session:
        return set(session.scalars(select(Job.runner).where(Job.kind == kind, Job.lease_until > time.time())))


def children(process):
    listed = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True).stdout
    return list(map(int, listed.split()))


def kill_during(stack, kind, pick):
    """SIGKILL the processes that `pick` gives, at a moment when a job of this kind has just begun."""
    earlier, deadline = running_jobs(stack, kind), time.monotonic() + 240
    while running_jobs(stack, kind) <= earlier:
        assert time.monotonic() < deadline
        time.sleep(0.005)
    time.sleep(random.Random(kind).uniform(0, 0.1))
    for pid in pick():
        os.kill(pid, signal.SIGKILL)


def test_kills_among_ten_annotators_during_indexing_and_during_training(make_stack):
    stack = make_stack().start()
    annotators, chance = Annotators(stack), random.Random(1)
    annotators.add(range(1000, 1016), sentences=60)
    kill_during(stack, "index", lambda: children(stack.server))
    for first in (0, 100):
        with ThreadPoolExecutor(10) as pool:
            replies = [pool.submit(annotators.submit, number) for number in range(first, first + 100)]
            replies[chance.randrange(10, 40)].result()
            stack.server.kill()
        assert {reply.result().status_code for reply in replies} == {200, 599}
        stack.stop()
        stack.start()
    eventually(lambda: not current_corpus(stack.service, stack.service.find_project(1).id).unindexed, 240)
    annotators.post("/webhook", annotators.caller.event("START_TRAINING"))
    kill_during(stack, "learn", lambda: children(stack.server))
    annotators.check_recovered()


_BATCHES = """
import itertools, pathlib, sys
from glossator.lateral.batches import Sentence, apply_batch
from glossator.service import Service
from glossator_models.documents import Span
service = Service.open(pathlib.Path(sys.argv[1]))
sentences = [Sentence(task, Span(0, len(sys.argv[2])), sys.argv[2]) for task in range(1, 301)]
for _ in itertools.repeat(None, 1000):
    print(apply_batch(service, service.find_project(1), "Evidence", sentences, author=1).batch.id, flush=True)
"""


def test_a_batch_killed_at_any_point_is_stored_whole_or_not_at_all(service, caller):
    caller.add(*[decision(0)] * 300)
    acknowledged, chance = set(), random.Random(2)
    for _ in range(3):
        command = [sys.executable, "-c", _BATCHES, service.settings.data_dir, DAMP]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            acknowledged.add(process.stdout.readline().strip())
            time.sleep(chance.uniform(0, 0.3))
            process.kill()
            acknowledged.update(process.stdout.read().split())
    with service.store.session() as session:
        sizes = dict(session.execute(select(BatchLabel.batch_id, func.count()).group_by(BatchLabel.batch_id)).all())
    assert acknowledged <= sizes.keys()
    assert set(sizes.values()) == {300}


def test_two_servers_and_two_workers_share_an_import_and_outlast_redis(make_stack, postgres_url, tmp_path):
    port, second_port = free_port(), free_port()
    stack = make_stack(DATABASE_URL=postgres_url, REDIS_URL=f"redis://127.0.0.1:{port}/0").start()
    annotators, second = Annotators(stack), f"http://127.0.0.1:{second_port}"
    with processes.glossator_server(stack.data_dir, second_port, stack.settings):
        assert annotators.submit(1).is_success
        eventually(lambda: "Redis cannot be reached" in stack.run("status"))
        assert annotators.suggested(2, second) == LABELS

        with redis_server(port, tmp_path):
            other_worker = stack.start_worker("--lane", "labels")
            eventually(lambda: len(Redis(port=port).smembers("rq:workers:glossator-labels")) == 2)
            annotators.add(range(1000, 1024), sentences=100)
            eventually(lambda: len(running_jobs(stack, "index")) == 2)
            for pid in children(other_worker):
                os.kill(pid, signal.SIGKILL)
            Redis(port=port).flushall()
            assert annotators.submit(3, second).is_success
            annotators.check_recovered()
        assert annotators.submit(4).is_success
        with redis_server(port, tmp_path):
            annotators.check_recovered()
            assert "Redis cannot be reached" not in stack.run("status")


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files through prlimit")
def test_a_full_disk_refuses_events_rather_than_losing_them(stack):
    annotators = Annotators(stack)
    assert annotators.submit(1).is_success
    annotators.add(range(1000, 1008), sentences=60)
    eventually(lambda: running_jobs(stack, "index"))
    pids = [stack.server.pid, *children(stack.server)]
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    refused = annotators.submit(2)
    assert (refused.status_code, refused.json()["error"][:24]) == (503, "The store cannot be used")
    time.sleep(3)
    assert httpx.get(f"{stack.url}/health", trust_env=False).is_success
    for pid in [stack.server.pid, *children(stack.server)]:
        with suppress(ProcessLookupError):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    assert annotators.submit(3).is_success
    annotators.check_recovered()


def test_with_the_model_hub_unreachable_labels_wait_and_status_says_why(make_stack, tmp_path, pytestconfig):
    load_encoder(default_encoder("en"), pytestconfig.cache.mkdir("models"))
    stack = make_stack(HF_ENDPOINT=f"http://127.0.0.1:{free_port()}", HF_HUB_CACHE=str(tmp_path / "hub"))
    model_cache(stack.data_dir).unlink()
    annotators = Annotators(stack.start())
    assert annotators.submit(1).is_success
    eventually(lambda: "job index: failing" in stack.run("status"))
    assert "e5-small-v2" in stack.run("status").split("job index: failing")[1].splitlines()[0]
    assert annotators.suggested(2) == []

    (tmp_path / "hub").mkdir(exist_ok=True)
    model = "models--intfloat--e5-small-v2"
    (tmp_path / "hub" / model).symlink_to(Path(HF_HUB_CACHE) / model)
    annotators.check_recovered()


def test_label_studio_slow_down_with_a_revoked_token_and_then_replaced(new_studio_folder, make_stack, tmp_path):
    port, text = free_port(), decision(0)
    stack = make_stack(LabelStudio(f"http://127.0.0.1:{port}", LOGIN), GLOSSATOR_SYNC_SECONDS="1").start()

    def label_studio(name):
        folder = tmp_path / name
        return processes.label_studio(
            label_studio_program(), folder if folder.exists() else new_studio_folder(folder), port, LOGIN
        )

    with label_studio("first") as process:
        project = stack.connect("--labels", "Evidence,Rule")
        first, second, third = stack.add(project, text, text, text)
        stack.annotate(first, text, LABELS)
        eventually(lambda: labelled_tasks(stack.service, project) == {first})

        # Stopped, it takes calls and answers none. Our own answers must not depend on it.
        process.send_signal(signal.SIGSTOP)
        threading.Timer(15, process.send_signal, [signal.SIGCONT]).start()
        annotators = Annotators(stack)
        annotators.caller = Caller(None, number=99)
        assert annotators.submit(1).is_success
        assert annotators.suggested(2) == LABELS

        # Edits of data raise no event, like a lost one; with the token revoked, sync cannot repair that.
        saved = stack.service.settings.studio_access()
        stack.service.settings.save_studio_access(type(saved)(saved.url, "revoked"))
        eventually(lambda: "refused the token" in stack.run("status", "--project", 1))
        stack.annotate(second, text, LABELS)
        stack.studio.update_task(third, data={"text": "Edited.", "title": "Edited"})
        stack.service.settings.save_studio_access(saved)
        eventually(
            lambda: "Edited" in [entry.title for entry in current_corpus(stack.service, project.id).entries.values()]
        )

    eventually(lambda: "cannot be reached" in stack.run("status", "--project", 1))
    with label_studio("second"):
        newer = stack.connect("--labels", "Evidence,Rule")
        assert (newer.number, stack.add(newer, text)) == (project.number, [first])
        eventually(lambda: stack.service.project(project.id).gone)
        assert stack.studio.call("GET", f"/api/tasks/{first}/")["predictions"][0]["result"] == []
        assert labelled_tasks(stack.service, project) == {first, second}
        assert labelled_tasks(stack.service, newer) == set()
