"""What the store holds after events, in whatever order and however often they come."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select

from glossator.labelling.marks import marked_tasks
from glossator.server.app import create_app
from glossator.service import Service
from glossator.store.tables import Annotation, Task
from tests.payloads import CREATED, Caller, now

ONE, TWO = "The roof leaked.", "The claim is allowed."
TEXT = f"{ONE} {TWO}"


@pytest.fixture
def database_url(either_database):
    return either_database


def held(service, number=1):
    """Each live task's text and labels."""
    project = service.find_project(number)
    with service.store.session() as session:
        ids = session.scalars(select(Task.id).filter_by(project_id=project.id)).all()
        return {
            marked.task.number: (marked.text, sorted((mark.quote, mark.label) for mark in marked.marks if mark.span))
            for marked in marked_tasks(session, project, ids)
        }


@pytest.mark.parametrize("seed", range(4))
def test_repeated_and_reordered_events_give_the_same_store(service, caller, seed):
    events = [caller.event("TASKS_CREATED", tasks=[caller.task(number, TEXT) for number in (1, 2, 3, 4)])]
    events += [caller.annotation_event(task, {ONE: "Evidence"}) for task in (1, 2, 3)]
    events += [
        caller.annotation_event(1, {ONE: "Rule", TWO: "Finding"}, number=1),
        caller.event("ANNOTATIONS_DELETED", annotations=[{"id": 2}]),
        caller.event("TASKS_DELETED", tasks=[{"id": 3}]),
        caller.annotation_event(4, {ONE: "Evidence"}, was_cancelled=True),
    ]
    for event in random.Random(seed).sample(events * 2, 2 * len(events)):
        caller.send(event)
    assert held(service) == {1: (TEXT, [(TWO, "Finding"), (ONE, "Rule")]), 2: (TEXT, []), 4: (TEXT, [])}


def test_converted_predictions_arrive_as_one_event(service, caller):
    events = [caller.annotation_event(task, {ONE: "Evidence"}) for task in caller.add(TEXT, TEXT)]
    lists = {key: [event[key] for event in events] for key in ("annotation", "task")}
    caller.send(caller.event("ANNOTATIONS_CREATED", **lists))
    assert held(service) == {task: (TEXT, [(ONE, "Evidence")]) for task in (1, 2)}


def test_a_label_follows_its_words_when_the_text_is_edited_and_outlasts_their_absence(service, caller):
    (task,) = caller.add(TEXT)
    caller.annotate(task, {TWO: "Finding"})
    for text, labels in [(f"Heading\n{TEXT}", [(TWO, "Finding")]), (ONE, []), (TWO, [(TWO, "Finding")])]:
        caller.send(caller.event("TASKS_CREATED", tasks=[caller.task(task, text)]))
        assert held(service) == {task: (text, labels)}


def test_text_that_sql_cannot_hold_keeps_its_offsets(service, caller):
    (task,) = caller.add(f"\0\ud83d 😀\r\n{TWO}")
    caller.annotate(task, {TWO: "Finding"})
    assert held(service) == {task: (f"\0\ufffd 😀\r\n{TWO}", [(TWO, "Finding")])}


def test_deleting_a_task_removes_its_words(service, caller):
    (task,) = caller.add(TEXT)
    caller.annotate(task, {ONE: "Evidence"})
    caller.send(caller.event("TASKS_DELETED", tasks=[{"id": task}]))
    with service.store.session() as session:
        assert session.execute(select(Task.data, Task.title, Task.fetched)).all() == [({}, "", None)]
        assert session.scalars(select(Annotation.regions)).all() == [[]]


@pytest.mark.parametrize("deletion_heard", [True, False])
def test_a_reused_task_id_is_another_task(service, caller, deletion_heard):
    caller.task(1, TEXT)["created_at"] = now()
    late = caller.send(caller.annotation_event(1, {ONE: "Evidence"}))
    if deletion_heard:
        caller.send(caller.event("TASKS_DELETED", tasks=[{"id": 1}]))
    caller.send(caller.event("TASKS_CREATED", tasks=[{**caller.task(1, ONE), "created_at": now()}]))
    caller.send(late)
    assert held(service) == {1: (ONE, [])}


def test_a_reused_project_id_is_another_project(service, client, caller):
    caller.annotate(caller.add(TEXT)[0], {ONE: "Evidence"})
    later = Caller(client, created=CREATED + timedelta(days=1))
    later.add(ONE)
    assert held(service) == {1: (ONE, [])}
    assert later.suggested(1) == {}


def test_events_from_many_annotators_at_once_all_outlast_a_restart(service, caller):
    events = [caller.annotation_event(caller.task(n, TEXT)["id"], {ONE: "Evidence"}, author=n) for n in range(1, 31)]
    app = create_app(service)

    def send(event):
        headers = {"Authorization": service.settings.authorization}
        return app.test_client().post("/webhook", json=event, headers=headers).status_code

    with ThreadPoolExecutor(10) as pool:
        assert set(pool.map(send, events)) == {200}
    assert held(Service(service.settings)) == {task: (TEXT, [(ONE, "Evidence")]) for task in range(1, 31)}
