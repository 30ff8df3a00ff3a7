"""What becomes of review tasks when Label Studio no longer has the project that they quote."""

import json
from dataclasses import replace

import pytest

from glossator.studio.messages import read_project
from glossator.studio.transport import StudioError
from glossator.syncing import ProjectGoneError, sync_project
from tests.backend.review.desk import RULE, on_both_databases
from tests.payloads import run_jobs


def shown(desk):
    return json.dumps([task["data"] for task in desk.studio.reviews.tasks.values()])


def learn_that_it_is_gone(desk):
    with pytest.raises(ProjectGoneError):
        sync_project(desk.service, desk.project)
    desk.work()


@pytest.fixture
def answered(desk):
    """One task is submitted and one is open. The Label Studio in memory has the review project alone."""
    desk.submit(desk.offering(RULE), "Rule")
    return desk


@on_both_databases
def test_the_quotes_go_with_the_project_and_peoples_labels_stay(answered):
    assert "landlord" in shown(answered) and "inspector" in shown(answered)

    learn_that_it_is_gone(answered)

    assert not any(word in shown(answered) for word in ("landlord", "inspector", "Task "))
    assert (len(answered.studio.reviews.tasks), answered.open_tasks()) == (2, [])
    assert list(answered.labels().values()) == ["Rule"] * 4


def test_a_project_that_is_there_after_all_gets_its_quotes_back(answered, monkeypatch):
    before, reviews = shown(answered), answered.studio.project
    learn_that_it_is_gone(answered)
    main = read_project(answered.caller.event("")["project"])
    answered.studio.project = lambda number: main if number == 1 else reviews(number)
    answered.studio.people = list
    monkeypatch.setattr("glossator.syncing._differences", lambda *arguments: ([], []))

    sync_project(answered.service, answered.project)
    answered.work()

    assert shown(answered) == before
    assert len(answered.open_tasks()) == 1


def test_another_label_studio_with_the_same_ids_is_not_written_to(answered):
    before, reviews = shown(answered), answered.studio.project
    answered.studio.project = lambda number: replace(reviews(2), id=number, created=1)
    learn_that_it_is_gone(answered)
    assert shown(answered) == before

    # The first one is back, and the project was deleted from it meanwhile.
    answered.studio.project = reviews
    learn_that_it_is_gone(answered)
    assert "landlord" not in shown(answered)


def test_a_label_studio_that_is_down_is_no_reason(answered):
    def down(number):
        raise StudioError("It cannot be reached.")

    before, reviews = shown(answered), answered.studio.project
    answered.studio.project = down
    assert set(run_jobs(answered.service, "sync")) == {"It cannot be reached."}
    answered.studio.project = reviews
    answered.work()
    assert (answered.project.gone, shown(answered)) == (False, before)
