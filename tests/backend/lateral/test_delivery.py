"""Lateral labels as annotations on one-sentence tasks, against a Label Studio that lives in memory."""

import time
from dataclasses import replace
from itertools import count

import pytest

from glossator.labelling.corpus import current_corpus
from glossator.lateral.batches import Sentence, apply_batch, redo_batch, undo_batch
from glossator.records import AnnotationRecord, Region, TaskRecord
from glossator.studio.transport import StudioError
from glossator_models.documents import Span
from tests.payloads import Caller, run_jobs

CONFIG = (
    '<View><Text name="body" value="$decision"/>'
    '<Choices name="role" toName="body"><Choice value="Rule"/><Choice value="Finding"/></Choices></View>'
)
TEXT = "The deposit must be returned."


class MemoryStudio:
    def __init__(self, caller):
        self.caller, self.drafts, self.strangers, self.read = caller, set(), set(), []
        self.annotations, self._ids = {task: {} for task in caller.tasks}, count(100)
        self.replies_to_lose = 0

    def tasks(self, project, ids):
        self.read += ids
        data = {task: self.caller.tasks[task]["data"] for task in ids}
        return [TaskRecord(n, data[n], 0, 1, list(self.annotations[n].values()), (), n in self.drafts) for n in ids]

    def create_annotation(self, task, layout, regions, author, unique_id):
        if author in self.strangers:
            raise StudioError("No such member.", 400)
        made = self.annotations[task][unique_id] = AnnotationRecord(next(self._ids), author, time.time(), regions)
        self._reply()
        return made

    def delete_annotation(self, annotation):
        for task, held in self.annotations.items():
            self.annotations[task] = {key: one for key, one in held.items() if one.id != annotation}
        self._reply()

    def _reply(self):
        if self.replies_to_lose:
            self.replies_to_lose -= 1
            raise StudioError("The connection broke.")


@pytest.fixture
def database_url(either_database):
    return either_database


@pytest.fixture
def studio(service, client, monkeypatch):
    caller = Caller(client, CONFIG)
    caller.add(TEXT, TEXT, TEXT)
    run_jobs(service, "index")
    studio = MemoryStudio(caller)
    monkeypatch.setattr(service, "studio_for", lambda project: studio)
    return studio


def label(service, name, author=1):
    project = service.find_project(1)
    every = [Sentence(task, Span(0, len(TEXT)), TEXT) for task in current_corpus(service, project.id).entries]
    return apply_batch(service, project, name, every, author=author).batch.id


def undo(service, batch):
    undo_batch(service, service.find_project(1), batch, by=1)


def delivered(service, studio):
    assert run_jobs(service, "deliver") == []
    return [
        sorted((one.author, *one.regions[0].values) for one in held.values()) for held in studio.annotations.values()
    ]


def counted(service):
    corpus = current_corpus(service, service.find_project(1).id)
    entries = sorted(corpus.entries.values(), key=lambda entry: entry.number)
    return [corpus.labels.name(corpus.rows(entry)[0]) for entry in entries]


def test_each_author_has_one_annotation_from_their_latest_batch_in_force(service, studio):
    label(service, "Rule")
    assert delivered(service, studio) == [[(1, "Rule")]] * 3
    correction = label(service, "Finding")
    assert counted(service) == ["Finding"] * 3
    label(service, "Finding", author=2)
    assert delivered(service, studio) == [[(1, "Finding"), (2, "Finding")]] * 3
    undo(service, correction)
    assert delivered(service, studio) == [[(1, "Rule"), (2, "Finding")]] * 3
    redo_batch(service, service.find_project(1), correction)
    assert delivered(service, studio) == [[(1, "Finding"), (2, "Finding")]] * 3


def test_nothing_is_added_beside_a_draft_or_an_annotation_that_we_have_not_heard_of(service, studio):
    studio.drafts.add(1)
    studio.annotations[2]["own"] = AnnotationRecord(1, 5, time.time(), [Region("role", ("Finding",))])
    label(service, "Rule")
    assert delivered(service, studio) == [[], [(5, "Finding")], [(1, "Rule")]]
    studio.drafts.clear()
    studio.read.clear()
    assert delivered(service, studio) == [[(1, "Rule")], [(5, "Finding")], [(1, "Rule")]]
    assert studio.read == [1]


def test_undo_spares_what_a_person_has_updated_or_is_editing(service, studio):
    batch = label(service, "Rule")
    delivered(service, studio)
    studio.annotations[1] = {
        k: replace(one, seconds=3.0, updated_at=time.time()) for k, one in studio.annotations[1].items()
    }
    studio.drafts.add(2)
    undo(service, batch)
    assert counted(service) == [None] * 3
    assert delivered(service, studio) == [[(1, "Rule")], [(1, "Rule")], []]
    assert counted(service) == ["Rule", None, None]


def test_an_annotation_that_a_person_deletes_is_neither_made_again_nor_counted(service, studio):
    label(service, "Rule")
    delivered(service, studio)
    (made,) = studio.annotations[1].values()
    studio.delete_annotation(made.id)
    studio.caller.send(studio.caller.event("ANNOTATIONS_DELETED", annotations=[{"id": made.id}]))
    undo(service, label(service, "Finding", author=2))
    assert delivered(service, studio) == [[], [(1, "Rule")], [(1, "Rule")]]
    assert counted(service) == [None, "Rule", "Rule"]


def test_lost_replies_leave_no_annotation_twice_and_none_behind(service, studio):
    studio.replies_to_lose = 2
    batch = label(service, "Rule")
    assert delivered(service, studio) == [[(1, "Rule")]] * 3
    studio.replies_to_lose = 2
    undo(service, batch)
    assert delivered(service, studio) == [[]] * 3


def test_an_author_who_has_left_holds_up_nobody(service, studio):
    studio.strangers.add(1)
    label(service, "Rule")
    label(service, "Rule", author=2)
    assert delivered(service, studio) == [[(2, "Rule")]] * 3
