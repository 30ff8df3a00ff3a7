"""Marking a sentence with "Find similar", and following the labelling screen's link."""

import pytest

from glossator.labelling.corpus import current_corpus
from glossator.store.projects import set_options
from glossator.studio.templates import with_tools
from tests.payloads import CONFIG, Caller, run_jobs, span
from tests.visitors import signed_in

RELATED, UNRELATED = "The damp is related to the gutter.", "The damp is not related to the gutter."
FIRST = f"😀 It rained. {RELATED}"


@pytest.fixture
def caller(service, client):
    caller = Caller(client, with_tools(CONFIG, "http://pages.invalid", 1))
    caller.add(FIRST, UNRELATED, f"It snowed a lot. {UNRELATED}", FIRST.replace("rained", "poured"))
    set_options(service.store, service.find_project(1).id, {"pages_url": "http://pages.invalid"})
    run_jobs(service, "index")
    return caller


def probe(caller, words="related to"):
    (item,) = caller.predict(1, marked=[span(FIRST, words, "Find similar", "glossator_probe")])[0]["result"]
    return item


def test_the_panel_lists_neighbours_with_labels_documents_and_the_way_to_the_page(caller):
    caller.annotate(2, {UNRELATED: "Finding"})
    heading, twin, near, *_, link = probe(caller)["value"]["text"][0].splitlines()
    assert heading == f"Most like “{RELATED}”"
    assert twin == f"100% · unlabelled · {RELATED} — Task 4"
    assert " · Finding · The damp is «not» related to the gutter. — Task " in near
    assert near.endswith(" and 1 more")
    assert link.endswith(f"http://pages.invalid/projects/1/lateral?task=1&at={FIRST.index(RELATED)}")
    assert probe(caller)["id"] != probe(caller)["id"]


def test_a_blind_task_is_shown_no_labels(service, caller):
    caller.annotate(2, {UNRELATED: "Finding"})
    set_options(service.store, service.find_project(1).id, {"blind_share": 1})
    panel = probe(caller)["value"]["text"][0]
    assert "«not»" in panel
    assert "Finding" not in panel


def test_an_ordinary_label_is_no_probe(caller):
    assert caller.predict(1, marked=[span(FIRST, RELATED, "Rule")])[0]["result"] == []


def test_a_submitted_probe_and_its_panel_are_not_labels(service, caller):
    caller.annotate(1, [span(FIRST, RELATED, "Find similar", "glossator_probe"), probe(caller)])
    assert current_corpus(service, service.find_project(1).id).labels.codes.max() == -1


@pytest.mark.parametrize(
    ("length", "editor", "served", "lands"),
    [
        (len(FIRST) + 1, "data?tab=3&task=4", [], "task=4&at=0"),
        (len(FIRST) + 1, "data?labeling=1", [1, 4, 2], "task=4&at=0"),
        (len(FIRST) + 1, "data?labeling=1&task=2", [], f"task=1&at={FIRST.index(RELATED)}"),
        (len(UNRELATED), None, [], "task=2&at=0"),
        (9999, "data?task=3", [], "task=3&at=0"),
        ("undefined", None, [], ""),
    ],
)
def test_the_link_lands_on_the_open_task_and_its_last_probe(
    service, caller, monkeypatch, length, editor, served, lands
):
    probe(caller)
    monkeypatch.setattr("glossator.pages.landing.streamed_tasks", lambda studio, project: served)
    headers = {"Referer": f"http://studio.invalid/projects/1/{editor}"} if editor else {}
    response = signed_in(service, monkeypatch).get(f"/lateral?project=1&length={length}", headers=headers)
    assert response.location == f"/projects/1/lateral?{lands}".rstrip("?")
