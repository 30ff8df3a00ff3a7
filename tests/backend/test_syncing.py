"""Syncing, fetching files and renewing predictions, against a Label Studio that lives in memory."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest
from sqlalchemy import select

from glossator.records import Prediction, StoredPrediction
from glossator.store.tables import Task
from glossator.studio.client import Studio
from glossator.studio.messages import read_project, read_task
from glossator.studio.transport import StudioError
from glossator.syncing import sync_project
from tests.payloads import run_jobs

TEXT = "The roof leaked."


class MemoryStudio:
    def __init__(self, caller):
        self.caller, self.listings = caller, 0
        self.record = read_project(caller.send(caller.event("PROJECT_UPDATED"))["project"])

    def project(self, number):
        return self.record

    def people(self):
        return []

    def backends(self, number):
        return []

    def task_stamps(self, number):
        self.listings += 1
        return {task.id: task.updated_at for task in self.tasks(number, self.caller.tasks)}

    predictions = Studio.predictions

    def tasks(self, number, ids):
        return [read_task(self.caller.tasks[task]) for task in ids if task in self.caller.tasks]


@pytest.fixture
def studio(service, caller, monkeypatch):
    studio = MemoryStudio(caller)
    monkeypatch.setattr(service, "studio", lambda: studio)
    return studio


def stored(service, column):
    with service.store.session() as session:
        return session.scalars(select(column).order_by(Task.number)).all()


def test_a_file_that_label_studio_fails_on_does_not_hold_up_the_others(service, caller, studio):
    def fetch_text(address):
        if "lost" in address:
            raise StudioError("Label Studio answered 500.", 500)
        return TEXT

    studio.fetch_text = fetch_text
    caller.add("/data/upload/1/lost.txt", "/data/upload/1/kept.txt")
    sync_project(service, service.find_project(1))
    assert stored(service, Task.fetched) == [None, TEXT]
    assert stored(service, Task.problem) == ["Its file cannot be fetched. Label Studio answered 500.", None]


def test_a_task_deleted_while_its_file_is_fetched_keeps_no_text(service, caller, studio):
    def fetch_text(address):
        caller.send(caller.event("TASKS_DELETED", tasks=[{"id": 1}]))
        return TEXT

    studio.fetch_text = fetch_text
    caller.predict(*caller.add("/data/upload/1/a.txt"))
    assert (stored(service, Task.fetched), stored(service, Task.digest)) == ([None], [""])


def test_a_sync_undoes_an_earlier_config_that_a_slow_setup_brought_back(service, client, caller, studio):
    client.post("/setup", json={"project": caller.name, "schema": caller.config.replace("Rule", "Law")})
    assert "Law" in service.find_project(1).layout.names
    sync_project(service, service.find_project(1))
    assert service.find_project(1).layout.names == ["Evidence", "Finding", "Rule"]


def test_where_listing_is_slow_a_sync_reads_more_for_each_listing(service, caller, studio, monkeypatch):
    monkeypatch.setattr("glossator.syncing._TASKS_PER_RUN", 2)
    monkeypatch.setattr("glossator.syncing.time", SimpleNamespace(monotonic=lambda: studio.listings, time=lambda: 0.0))
    caller.add(*[TEXT] * 30)
    assert run_jobs(service, "sync") == []
    assert None not in stored(service, Task.synced_at)
    assert studio.listings == 3


@pytest.mark.parametrize("by_uncertainty", [False, True])
def test_no_prediction_goes_to_another_projects_task_with_a_deleted_ones_id(service, caller, studio, by_uncertainty):
    first, second = caller.add(TEXT, TEXT)
    caller.predict(second)
    caller.annotate(first, {TEXT: "Evidence"})
    del caller.tasks[second]
    with service.store.writing(service.find_project(1).id) as (_, project):
        project.by_uncertainty = by_uncertainty
    theirs, written = [{"id": 9, "model_version": "Glossator"}], []
    studio.call = lambda *route, task, task__project=2: theirs if task__project == 2 else []
    studio.replace_prediction = studio.create_prediction = lambda *arguments: written.append(arguments)
    assert run_jobs(service, "publish") == []
    assert written == []
    assert stored(service, Task.offered) == [0, 1]


def test_a_prediction_that_quotes_a_task_deleted_while_it_was_written_is_replaced(service, caller, studio):
    *labelled, opened = caller.add(TEXT, TEXT, TEXT)
    caller.predict(opened)
    for task in labelled:
        caller.annotate(task, {TEXT: "Evidence"})
    notes = []

    def replace_prediction(number, layout, prediction, version):
        notes.append("".join(prediction.regions[0].notes))
        caller.send(caller.event("TASKS_DELETED", tasks=[{"id": 1}]))

    studio.predictions = lambda project, task: [StoredPrediction(1, "Glossator", None)]
    studio.replace_prediction = replace_prediction
    with patch.object(Prediction, "digest", "the same labels"):
        assert run_jobs(service, "publish") == []
    assert ["Task 1" in note for note in notes] == [True, False]
