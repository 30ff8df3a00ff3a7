import json
from datetime import UTC, datetime

import pytest
from sqlalchemy import select, update

from glossator.labelling.blind import is_blind
from glossator.store.jobs import owe
from glossator.store.projects import set_options
from glossator.store.review_tables import ReviewOffer, ReviewRow
from glossator.store.tables import Task
from glossator.studio.transport import StudioError
from tests.backend.review.desk import BACKEND, DAMP, DOCUMENTS, ODD, RULE, on_both_databases, rows
from tests.payloads import CONFIG, run_jobs


def review_again(desk):
    with desk.service.store.writing(desk.project.id) as (session, project):
        owe(session, project.id, "review")
    desk.work()


def test_with_no_labels_the_biggest_clusters_are_offered_with_copies_as_one_row(desk):
    rule, damp = desk.open_tasks()

    assert list(rows(rule)) == [RULE]
    assert "×4" in rows(rule)[RULE]["html"]
    assert {text: option["selected"] for text, option in rows(damp).items()} == dict.fromkeys(DAMP, True)
    assert [(label["alias"], label["selected"]) for label in damp["data"]["labels"]] == [
        ("Evidence", False),
        ("Finding", False),
        ("Rule", False),
    ]
    seed_document = DAMP.index(damp["data"]["seed"]) + 1
    assert f"{BACKEND}/projects/1/lateral?task={seed_document}&amp;at=0" in damp["data"]["about"]
    other = (seed_document + 1) % 4
    assert f"<mark>{DAMP[other].split()[-1][:-1]}</mark>" in rows(damp)[DAMP[other]]["html"]
    assert ODD[other] in rows(damp)[DAMP[other]]["html"]


def test_label_studio_is_not_called_while_there_is_nothing_to_change(desk):
    desk.studio.calls.clear()
    desk.caller.add("Something else entirely happened")
    desk.work()
    assert desk.studio.calls == []


def test_a_project_that_opted_out_gets_no_companion_and_queues_nothing(empty_desk):
    desk = empty_desk
    set_options(desk.service.store, desk.project.id, {"review": False})
    desk.connect()
    desk.caller.add(*DOCUMENTS)
    desk.work()
    assert desk.ask(1, RULE) is None
    assert (desk.studio.reviews, desk.studio.calls) == (None, [])


def test_connecting_again_keeps_the_companion_and_moves_its_webhook_and_links(desk):
    before = [task["id"] for task in desk.open_tasks()]
    desk.connect("http://moved.test:9000")
    desk.work()

    assert [task["id"] for task in desk.open_tasks()] == before
    (hook,) = desk.studio.hooks.values()
    assert hook.url == "http://moved.test:9000/webhook"
    assert hook.headers == {"Authorization": desk.service.settings.authorization}
    assert BACKEND not in json.dumps(desk.open_tasks())


def test_a_deleted_companion_is_replaced_and_its_unanswered_sentences_are_offered_again(desk):
    desk.submit(desk.offering(RULE), "Rule")
    desk.studio.delete_project(2)
    desk.connect()
    desk.work()
    assert desk.studio.reviews.number == 3
    assert [set(rows(task)) for task in desk.open_tasks()] == [set(DAMP)]
    assert len(desk.labels()) == 4


def test_a_companion_whose_webhook_fails_is_not_left_behind(empty_desk):
    empty_desk.studio.failing = "webhooks"
    with pytest.raises(StudioError):
        empty_desk.connect()
    assert empty_desk.studio.reviews is None
    assert [project.number for project in empty_desk.service.projects()] == [1]


@on_both_databases
def test_an_import_whose_reply_was_lost_is_not_repeated(empty_desk):
    desk = empty_desk
    desk.connect()
    desk.caller.add(*DOCUMENTS)
    run_jobs(desk.service, "index")
    desk.studio.failing = "import_tasks"
    desk.work()
    assert desk.studio.calls.count("import_tasks") == 1
    assert len(desk.studio.reviews.tasks) == 2
    desk.submit(desk.offering(RULE), "Rule")
    assert len(desk.labels()) == 4


@on_both_databases
def test_a_sentence_asked_about_comes_first_and_takes_its_kin_from_the_stock(desk):
    stocked = desk.offering(DAMP[0])
    for _ in range(2):
        assert desk.ask(3, DAMP[2]).number == 2
        desk.work()

    asked, rule = desk.open_tasks()
    assert (asked["data"]["seed"], asked["data"]["status"]) == (DAMP[2], "Asked about")
    assert {text for text, option in rows(asked).items() if option["selected"]} == set(DAMP)
    assert desk.now(stocked)["data"]["status"] == "Withdrawn"
    assert list(rows(rule)) == [RULE]


def test_labels_propose_a_label_and_the_choices_follow_the_config(desk):
    desk.caller.annotate(1, {DAMP[0]: "Evidence", RULE: "Rule"})
    desk.ask(2, DAMP[1])
    desk.caller.config = CONFIG.replace("Finding", "Cost in $seed &lt;b&gt;")
    desk.caller.send(desk.caller.event("PROJECT_UPDATED"))
    desk.work()

    labels = desk.open_tasks()[0]["data"]["labels"]
    assert [label["alias"] for label in labels if label["selected"]] == ["Evidence"]
    assert (labels[1]["alias"], labels[1]["html"]) == ("Cost in $seed <b>", "Cost in $seed &lt;b&gt;")
    assert "$" not in labels[1]["value"]


def test_rows_that_were_labelled_leave_an_open_task_in_place(desk):
    damp, rule = desk.offering(DAMP[0]), desk.offering(RULE)
    labelled = next(number for number, text in enumerate(DAMP, 1) if text != damp["data"]["seed"])
    desk.caller.annotate(labelled, {DAMP[labelled - 1]: "Evidence"})
    desk.work()

    left = {text: option["value"] for text, option in rows(damp).items() if text != DAMP[labelled - 1]}
    assert {text: option["value"] for text, option in rows(desk.now(damp)).items()} == left
    assert "×3" in rows(desk.now(rule))[RULE]["html"]


@on_both_databases
def test_a_withdrawn_task_is_deleted_a_day_later_unless_it_has_a_draft(desk):
    rule, damp = desk.open_tasks()
    for number in (1, 2, 3, 4):
        desk.caller.annotate(number, {RULE: "Rule"})
    desk.work()
    assert desk.open_tasks() == []
    assert len(desk.studio.reviews.tasks) == 2

    desk.studio.drafts.add(damp["id"])
    with desk.service.store.session() as session:
        session.execute(update(ReviewOffer).values(withdrawn_at=ReviewOffer.withdrawn_at - 25 * 3600))
    review_again(desk)
    assert rule["id"] not in desk.studio.reviews.tasks
    assert damp["id"] in desk.studio.reviews.tasks


@on_both_databases
def test_a_deleted_document_leaves_every_review_task_and_the_store(desk):
    damp = desk.offering(DAMP[0])
    number = desk.submit(damp, "Evidence")
    seed = DAMP.index(damp["data"]["seed"])
    gone = {seed, 0}
    desk.delete_documents(*(position + 1 for position in gone))

    with desk.service.store.session() as session:
        stored = [
            *session.scalars(select(Task.data)),
            *session.scalars(select(ReviewOffer.seed)),
            *map(list, session.execute(select(ReviewRow.before, ReviewRow.quote, ReviewRow.after))),
        ]
    everything = json.dumps([desk.studio.reviews.tasks, stored])
    for position, text in enumerate(DAMP):
        for words in (text.split()[-1][:-1], ODD[position]):
            assert (words in everything) == (position not in gone)

    desk.submit(desk.now(damp), "Finding", number=number)
    assert desk.labels() == {(at + 1, text): "Finding" for at, text in enumerate(DAMP) if at not in gone}


@on_both_databases
def test_a_deleted_document_leaves_review_tasks_though_its_id_is_reused_at_once(desk):
    desk.submit(desk.offering(DAMP[3]), "Evidence")
    desk.caller.send(desk.caller.event("TASKS_DELETED", tasks=[{"id": 4}]))
    later = {**desk.caller.task(4, "Another decision."), "created_at": datetime.now(UTC).isoformat()}
    desk.caller.send(desk.caller.event("TASKS_CREATED", tasks=[later]))
    desk.work()
    shown = json.dumps(desk.studio.reviews.tasks)
    assert ("bathroom" in shown, "kitchen" in shown) == (False, True)


def test_a_task_that_was_given_a_deleted_ones_number_is_not_written_over(desk):
    damp = desk.offering(DAMP[0])
    desk.studio.delete_task(damp["id"])
    desk.ask(2, ODD[1])
    desk.work()
    asked = desk.offering(ODD[1])
    assert asked["id"] == damp["id"]

    desk.delete_documents(1)
    assert desk.now(asked) == asked


def test_the_blind_sample_is_never_offered(empty_desk):
    desk = empty_desk
    project = set_options(desk.service.store, desk.project.id, {"blind_share": 0.4})
    desk.connect()
    texts = [f"The inspector found damp on the north wall of flat {chr(97 + n) * 3}." for n in range(12)]
    desk.caller.add(*texts)
    blind = [number for number in range(1, 13) if is_blind(project, number)]
    desk.work()
    desk.ask(blind[0], texts[blind[0] - 1])
    desk.work()

    (task,) = desk.studio.reviews.tasks.values()
    assert set(rows(task)) == {text for number, text in enumerate(texts, 1) if number not in blind}
