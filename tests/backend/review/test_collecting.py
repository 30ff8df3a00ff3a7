from sqlalchemy import update

from glossator.lateral.batches import undo_batch
from glossator.review.offers import learnt_shift
from glossator.store.review_tables import ReviewBookmark
from glossator_models.errors import GlossatorError
from tests.backend.review.desk import DAMP, DOCUMENTS, RULE, on_both_databases, rows
from tests.payloads import run_jobs


def damp_labels(label, numbers=(1, 2, 3, 4)):
    return {(number, DAMP[number - 1]): label for number in numbers}


def test_a_submission_labels_every_copy_as_one_batch_by_its_author(desk):
    task = desk.offering(RULE)
    number = desk.submit(task, "Rule", author=7)

    assert desk.labels() == {(document, RULE): "Rule" for document in (1, 2, 3, 4)}
    (batch,) = desk.batches()
    assert (batch.author, batch.review, batch.origin) == (7, number, "lateral")
    assert batch.seed_end - batch.seed_start == len(RULE)
    assert desk.caller.suggested(4)[RULE] == "Rule"
    assert rows(desk.now(task)) == rows(task)


@on_both_databases
def test_an_unticked_sentence_is_neither_offered_again_nor_suggested_with_that_label(desk):
    task = desk.offering(DAMP[0])
    out = next(text for text in DAMP if text != task["data"]["seed"])
    desk.submit(task, "Evidence", set(DAMP) - {out})
    porch = out.replace(out.split()[-1], "porch.")
    (later,) = desk.caller.add(f"{out}\n\n{porch}")
    desk.work()
    desk.ask(later, porch)
    desk.work()

    assert porch in rows(desk.open_tasks()[0])
    assert not any(out in rows(task) for task in desk.open_tasks())
    assert desk.caller.suggested(later) == {porch: "Evidence"}
    with desk.service.store.session() as session:
        assert learnt_shift(session, desk.project) < -0.2


@on_both_databases
def test_a_resubmission_replaces_its_batch_even_when_it_goes_back_to_the_first(desk):
    task = desk.offering(DAMP[0])
    number = desk.submit(task, "Evidence")
    desk.submit(task, "Finding", DAMP[:2], number=number)
    assert desk.labels() == damp_labels("Finding", (1, 2))
    desk.submit(task, "Evidence", number=number)
    assert desk.labels() == damp_labels("Evidence")
    assert [batch.undone_at is None for batch in desk.batches()] == [False, False, True]


@on_both_databases
def test_deleting_the_annotation_undoes_its_batch_alone_and_reopens_the_task(desk):
    task = desk.offering(DAMP[0])
    first = desk.submit(task, "Evidence", author=1)
    second = desk.submit(task, "Evidence", DAMP[:1], author=2)
    desk.delete_annotation(first)
    assert desk.labels() == damp_labels("Evidence", (1,))
    desk.delete_annotation(second)
    assert desk.labels() == {}
    assert set(rows(desk.offering(DAMP[0]))) == set(DAMP)


def test_clearing_out_a_finished_review_task_keeps_its_labels(desk):
    task = desk.offering(DAMP[0])
    desk.submit(task, "Evidence")
    desk.studio.delete_task(task["id"])
    desk.work()
    assert desk.labels() == damp_labels("Evidence")


def test_a_batch_undone_elsewhere_stays_undone_through_repeats(desk):
    task = desk.offering(DAMP[0])
    number = desk.submit(task, "Evidence")
    undo_batch(desk.service, desk.project, desk.batches()[0].id, by=2)
    with desk.service.store.session() as session:
        session.execute(update(ReviewBookmark).values(revision=0))
    desk.submit(task, "Evidence", number=number)

    assert (desk.labels(), len(desk.batches())) == ({}, 1)
    assert [list(rows(task)) for task in desk.open_tasks()] == [[RULE]]


def test_a_run_that_dies_between_the_new_batch_and_the_undo_is_finished_by_the_next(desk, monkeypatch):
    task = desk.offering(DAMP[0])
    number = desk.submit(task, "Evidence")

    def die(*arguments, **options):
        raise GlossatorError("killed")

    with monkeypatch.context() as patch:
        patch.setattr("glossator.review.collecting.undo_batch", die)
        desk.submit(task, "Finding", number=number, work=False)
        assert run_jobs(desk.service, "collect") == ["killed"]
    desk.work()
    assert [(batch.label, batch.undone_at is None) for batch in desk.batches()] == [
        ("Evidence", False),
        ("Finding", True),
    ]


def test_a_skip_labels_nothing_and_its_sentences_do_not_come_back(desk):
    desk.submit(desk.offering(DAMP[0]), "Evidence", was_cancelled=True)
    assert desk.batches() == []
    assert [list(rows(task)) for task in desk.open_tasks()] == [[RULE]]


def test_only_offered_rows_and_the_projects_labels_count(desk):
    desk.submit(desk.offering(RULE), "Unheard of")
    assert desk.batches() == []
    desk.submit(desk.offering(DAMP[0]), "Evidence", DAMP[:1], also=["row-19", "row--1", "2:0:20"])
    assert desk.labels() == damp_labels("Evidence", (1,))


@on_both_databases
def test_an_editor_opened_before_the_texts_changed_loses_nothing(desk):
    task = desk.offering(DAMP[0])
    for number in (1, 2, 3, 4):
        desk.edit(number, "A heading was added.\n\n" + DOCUMENTS[number - 1])
    assert desk.now(task)["data"]["status"] == "Withdrawn"

    desk.submit(task, "Evidence")
    assert desk.labels() == damp_labels("Evidence")
    assert set(rows(desk.now(task))) == set(DAMP)
    assert not any(set(rows(task)) & set(DAMP) for task in desk.open_tasks())
