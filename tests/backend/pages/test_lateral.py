"""The calls behind the lateral page."""

from uuid import uuid4

import pytest

from glossator.store.projects import set_options
from tests.payloads import Caller, run_jobs
from tests.visitors import JSON, signed_in

RELATED, UNRELATED = "The damp is related to the gutter.", "The damp is not related to the gutter."
RULE = "A deposit must be returned."
FIRST = f"😀𠮷\r\n\r\n{RELATED} {RULE}\nThe damp came back."


class Person:
    def __init__(self, client):
        self.client = client

    def get(self, path, status=200, **parameters):
        response = self.client.get(f"/projects/1/lateral/{path}", query_string=parameters, headers=JSON)
        assert response.status_code == status, response.json
        return response.json

    def post(self, path, status=200, **body):
        response = self.client.post(f"/projects/1/lateral/{path}", json=body)
        assert response.status_code == status, response.json
        return response.json

    def look(self, **filters):
        self.query = {"task": 1, "at": FIRST.index("related"), **filters}
        self.list = self.get("similar", **self.query)
        return [(row["text"], row["copies"]) for row in self.list["rows"]]

    def label(self, name, count=1, batch=None, **step):
        picks = [{**row, "copies": True, "batch": batch} for row in self.list["rows"][:count]]
        step = {"id": uuid4().hex, "query": self.query, "listed_at": self.list["listed_at"], "picks": picks, **step}
        return self.post("batches", label=name, **step)

    def counts(self):
        return {label["name"]: label["count"] for label in self.get("overview")["labels"] if label["count"]}


@pytest.fixture
def person(service, caller, monkeypatch):
    caller.add(FIRST, f"{RULE} {UNRELATED} It rained.", RELATED, f"{RULE} {RELATED}", RELATED)
    run_jobs(service, "index")
    return Person(signed_in(service, monkeypatch))


def test_a_document_has_code_point_offsets_and_peoples_labels_but_no_guesses(person, caller):
    caller.annotate(4, {RULE: "Rule", RELATED: "Finding"})
    assert caller.suggested(1)[RULE] == "Rule"
    document = person.get("document", task=1)
    assert [(one["gap"], FIRST[one["start"] :].startswith(one["text"])) for one in document["sentences"]] == [
        (gap, True) for gap in ("", "\n\n", " ", "\n")
    ]
    assert (document["labels"], document["previous"], document["next"]) == ({}, None, 2)
    assert person.get("document", task=1, known=document["key"])["sentences"] is None
    votes = [["Rule", "Annotator 1", "submitted"]]
    assert person.get("document", task=4)["labels"]["0"] == {"label": "Rule", "lateral": False, "votes": votes}


def test_identical_sentences_are_one_row_and_each_filter_narrows_the_list(person, caller):
    assert person.look()[:2] == [(RELATED, 3), (UNRELATED, 1)]
    near = person.list["rows"][1]
    assert (near["before"], near["after"], near["pieces"][1]) == ([RULE], ["It rained."], ["not", "changed"])
    assert person.look(cutoff=1) == [(RELATED, 3)]
    assert person.look(containing="DEPOSIT") == [(RULE, 3)]
    assert sorted(person.look(scope="document")) == [(RULE, 1), ("The damp came back.", 1), ("😀𠮷", 1)]
    caller.annotate(3, {RELATED: "Finding"})
    assert person.look(unlabelled=True)[0] == (RELATED, 2)
    person.look(top=1)
    assert (person.list["rows"][0]["labels"], person.list["more"]) == ([["Finding", 1]], True)


def test_a_deleted_task_is_gone_before_the_index_hears_of_it(person, caller):
    caller.send(caller.event("TASKS_DELETED", tasks=[{"id": 2}, {"id": 3}]))
    assert person.look(containing="related") == [(RELATED, 2)]
    assert "no task 2" in person.get("document", 400, task=2)["error"]


def test_labelling_down_takes_all_copies_spares_labels_and_is_undone_alone(person, caller):
    caller.annotate(3, {RELATED: "Evidence"})
    person.look(containing="deposit")
    person.label("Rule")
    person.look()
    reply = person.label("Finding", 2, sparing=True)
    assert (reply["labelled"], reply["spared"], reply["outvoted"]) == (3, 1, 0)
    assert reply["labels"] == [[["Finding", 2], ["Evidence", 1]], [["Finding", 1]]]
    latest, _ = person.get("batches")["batches"]
    assert (latest["id"], latest["size"], latest["seed"], latest["author"]) == (
        reply["batch"],
        3,
        RELATED,
        "Annotator 1",
    )
    person.post(f"batches/{latest['id']}/undo")
    assert person.counts() == {"Evidence": 1, "Rule": 3}
    assert person.get(f"batches/{latest['id']}")["undone_by"] == "Annotator 1"
    person.post(f"batches/{latest['id']}/redo")
    assert person.counts() == {"Evidence": 1, "Rule": 3, "Finding": 3}


def test_a_row_just_labelled_under_unlabelled_only_can_be_corrected(person):
    person.look(unlabelled=True)
    person.label("Finding", batch=person.label("Rule")["batch"])
    assert person.counts() == {"Finding": 3}


def test_two_people_labelling_from_the_same_list_both_keep_their_labels(service, person, monkeypatch):
    other = Person(signed_in(service, monkeypatch, user=2))
    for one in person, other:
        one.look(unlabelled=True)
    first = person.label("Finding", sparing=True)
    second = other.label("Evidence", sparing=True)
    assert (second["labelled"], second["outvoted"]) == (3, 3)
    assert person.get("document", task=3)["labels"]["0"]["label"] is None
    assert [batch["id"] for batch in other.get("batches", mine=1)["batches"]] == [second["batch"]]
    person.post(f"batches/{first['batch']}/undo")
    assert person.counts() == {"Evidence": 3}


def test_submitted_copies_of_an_undone_batch_and_labels_on_changed_text_get_a_second_look(person, caller):
    person.look()
    batch = person.label("Finding")["batch"]
    caller.annotate(3, caller.predict(3)[0]["result"])
    assert [mark["task"] for mark in person.post(f"batches/{batch}/undo")["left"]] == [3]
    person.look(containing="not")
    caller.send(caller.event("TASKS_CREATED", tasks=[caller.task(2, "It was rewritten.")]))
    assert person.label("Finding")["changed"] == 1
    assert [mark["text"] for mark in person.get("document", task=2)["adrift"]] == [UNRELATED]
    found = person.get("second-look")
    assert [(mark["task"], mark["start"]) for mark in found["left"] + found["adrift"]] == [(3, 0), (2, None)]


def test_a_task_opens_and_is_searched_while_the_rest_is_still_indexing(service, caller, monkeypatch):
    caller.add(FIRST, *[RULE] * 130)
    person = Person(signed_in(service, monkeypatch))
    assert person.get("overview")["waiting"] == 131
    assert len(person.look()) == 3
    assert person.get("overview")["waiting"] == 130
    listed = person.get("documents", around=60)
    assert [one["task"] for one in listed["documents"]] == list(range(10, 110))
    assert (listed["previous"], listed["next"]) == (9, 110)
    assert [one["task"] for one in person.get("documents", title="task 13")["documents"]] == [13, 130, 131]


def test_one_sentence_tasks_are_read_as_a_run(service, client, monkeypatch):
    config = '<View><Text name="s" value="$decision"/><Choices name="c" toName="s"><Choice value="A"/></Choices></View>'
    Caller(client, config).add(*(f" Sentence {number}. Still the same." for number in range(1, 121)))
    run = Person(signed_in(service, monkeypatch)).get("document", task=60)
    assert [one["task"] for one in run["sentences"]] == list(range(10, 110))
    assert run["sentences"][0] == {"task": 10, "start": 1, "text": "Sentence 10. Still the same.", "gap": " "}


def test_the_nearest_unfinished_task_is_found_in_either_direction(person, caller):
    for task in (1, 3, 5):
        caller.annotate(task, {RELATED: "Finding"})
    asked = ({}, {"after": 2}, {"after": 4}, {"before": 5}, {"before": 4}, {"before": 2})
    assert [person.get("unfinished", **edge)["task"] for edge in asked] == [2, 4, None, 4, 2, None]


def test_bad_input_is_named_and_changes_nothing(person):
    assert person.get("similar", 400, task=1, top=501)["error"].startswith("top: ")
    assert person.get("similar", 400, task="9" * 30)["error"].startswith("task: ")
    assert person.get("document", 400, task="-1")["error"].startswith("task: ")
    assert "no batch" in person.post("batches/%00/undo", 400)["error"]
    person.look()
    assert "no label 'Other'" in person.label("Other", status=400)["error"]
    assert "no task 77" in person.label("Rule", status=400, picks=[{"task": 77, "start": 0, "text": "x"}])["error"]
    assert person.counts() == {}


def test_a_task_for_two_annotators_hides_the_first_ones_labels_until_it_is_done(service, person, caller, monkeypatch):
    set_options(service.store, service.find_project(1).id, {"blind_share": 1, "double_share": 1})
    caller.tasks[3]["overlap"] = 2
    caller.annotate(3, {RELATED: "Finding"}, author=2)
    person.look()
    assert (person.get("document", task=3)["labels"], person.list["rows"][0]["labels"]) == ({}, [])
    first = Person(signed_in(service, monkeypatch, user=2))
    assert first.get("document", task=3)["labels"]["0"]["label"] == "Finding"

    caller.annotate(3, {RELATED: "Finding"}, author=1)
    person.look()
    assert len(person.get("document", task=3)["labels"]["0"]["votes"]) == 2
    assert person.list["rows"][0]["labels"] == [["Finding", 1]]
