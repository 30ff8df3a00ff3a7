"""Applying and undoing batches, on both databases."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select

from glossator.labelling.corpus import current_corpus
from glossator.lateral.batches import Sentence, apply_batch, redo_batch, submitted_copies, undo_batch
from glossator.lateral.search import sentence_at
from glossator.service import Service
from glossator.store.tables import BatchLabel, Task
from glossator_models.documents import Span
from glossator_models.errors import InputError
from tests.payloads import Caller, run_jobs

RULE, DAMP, LATE = "The deposit must be returned.", "The wall was damp.", "The rent was paid late."


@pytest.fixture
def database_url(either_database):
    return either_database


@pytest.fixture
def project(service, caller):
    caller.add(f"{RULE} {DAMP}", f"😀 {LATE} {RULE}", f"{DAMP}\r\n{RULE}\r\n{LATE}")
    assert run_jobs(service, "index") == []
    return service.find_project(1)


def sentences(service, project, text=None):
    corpus = current_corpus(service, project.id)
    found = [sentence_at(corpus, row) for row in corpus.visible.nonzero()[0].tolist()]
    return sorted((one for one in found if text in (None, one.quote)), key=lambda one: (one.task, one.span))


def labels(service, project):
    corpus = current_corpus(service, project.id)
    rows = corpus.visible.nonzero()[0].tolist()
    return {sentence_at(corpus, row): corpus.labels.name(row) for row in rows if corpus.labels.name(row)}


def test_a_batch_shows_as_confirmed_in_each_document_and_finishes_none(service, caller, project):
    batch = apply_batch(service, project, "Rule", sentences(service, project, RULE), author=7).batch
    for task in 1, 2, 3:
        (item,) = [item for item in caller.predict(task)[0]["result"] if item["meta"]["glossator"].get("batch")]
        text = caller.tasks[task]["data"]["decision"]
        assert text[item["value"]["start"] : item["value"]["end"]] == RULE
        assert item["meta"]["glossator"] == {"origin": "lateral", "values": ["Rule"], "batch": batch.id}
    assert not any(entry.done for entry in current_corpus(service, project.id).entries.values())


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_batches_undos_and_redos_leaves_what_the_batches_in_force_say(service, project, seed):
    chance, every = random.Random(seed), sentences(service, project)
    made, undone = {}, set()
    for _ in range(25):
        if not made or chance.random() < 0.5:
            step = chance.randint(1, 3), chance.choice(project.layout.names), chance.sample(every, chance.randint(1, 5))
            made[apply_batch(service, project, step[1], step[2], author=step[0]).batch.id] = step
        elif chance.random() < 0.7:
            undone.add(undo_batch(service, project, chance.choice(list(made)), by=1).id)
        else:
            undone.discard(redo_batch(service, project, chance.choice(list(made))).id)
        in_force, expected = [step for name, step in made.items() if name not in undone], {}
        for sentence in every:
            latest = {author: label for author, label, chosen in in_force if sentence in chosen}
            votes = [*Counter(latest.values()).most_common(2), (None, 0), (None, 0)]
            if votes[0][1] > votes[1][1]:
                expected[sentence] = votes[0][0]
        assert labels(service, project) == expected
    restarted = Service(service.settings)
    assert labels(restarted, project) == expected
    restarted.store.engine.dispose()


def test_an_id_sent_many_times_at_once_makes_one_batch_and_does_not_bring_it_back_once_undone(service, project):
    chosen = sentences(service, project, RULE)

    def send(_=None):
        return apply_batch(service, project, "Rule", chosen * 2, author=1, batch_id="once")

    with ThreadPoolExecutor(4) as pool:
        assert sorted(applied.repeated for applied in pool.map(send, range(4))) == [False, True, True, True]
    with service.store.session() as session:
        assert session.scalar(select(func.count()).select_from(BatchLabel)) == 3
    undo_batch(service, project, "once", by=1)
    assert send().repeated
    assert labels(service, project) == {}
    with pytest.raises(InputError, match="taken by another batch"):
        apply_batch(service, project, "Finding", chosen, author=1, batch_id="once")


def test_undo_leaves_a_submitted_copy_and_lists_it(service, caller, project):
    batch = apply_batch(service, project, "Rule", sentences(service, project, RULE), author=1).batch
    caller.annotate(2, [item for item in caller.predict(2)[0]["result"] if item["value"]["text"] == RULE], author=2)
    undo_batch(service, project, batch.id, by=1)
    assert labels(service, project) == {sentences(service, project, RULE)[1]: "Rule"}
    with service.store.session() as session:
        ((task, mark),) = submitted_copies(session, project, batch.id)
    assert (task.number, mark.quote, mark.author) == (2, RULE, 2)


def test_labels_follow_their_words_through_an_edit_and_wait_for_words_that_are_gone(service, caller, project):
    def edit(task, text):
        caller.send(caller.event("TASKS_CREATED", tasks=[caller.task(task, text)]))
        run_jobs(service, "index")

    seen = sentences(service, project, RULE)
    edit(1, f"A new opening. {RULE}")
    edit(2, LATE)
    caller.send(caller.event("TASKS_DELETED", tasks=[{"id": 3}]))
    applied = apply_batch(service, project, "Rule", seen, author=1)
    assert (applied.labelled, applied.changed, applied.gone) == ([seen[0]], [seen[1]], [seen[2]])
    assert labels(service, project) == {Sentence(seen[0].task, Span(15, 15 + len(RULE)), RULE): "Rule"}
    edit(2, f"{LATE} {RULE}")
    assert len(labels(service, project)) == 2


def test_a_project_can_neither_label_nor_undo_in_another(service, client, project):
    Caller(client, number=2).add(RULE)
    other, theirs = service.find_project(2), sentences(service, project, RULE)
    assert apply_batch(service, other, "Rule", theirs, author=1).batch is None
    batch = apply_batch(service, project, "Rule", theirs, author=1).batch
    with pytest.raises(InputError, match="has no batch"):
        undo_batch(service, other, batch.id, by=1)
    assert len(labels(service, project)) == 3


def test_a_bad_batch_is_refused_whole(service, project):
    good = sentences(service, project, RULE)
    with service.store.session() as session:
        bad = Sentence(session.scalar(select(Task.id)), Span(0, 3), RULE)
    for label, chosen, cause in [("Rul", good, "no label"), ("Rule", [], "at least"), ("Rule", [*good, bad], "0-3")]:
        with pytest.raises(InputError, match=cause):
            apply_batch(service, project, label, chosen, author=1)
    assert labels(service, project) == {}


@pytest.mark.parametrize(
    ("opening", "kept"), [("fresh prediction", False), ("outdated prediction", True), ("earlier draft", True)]
)
def test_a_submission_removes_a_lateral_label_only_if_it_was_on_the_screen(service, caller, project, opening, kept):
    before = datetime.now(UTC)
    caller.predict(1)
    (rule, *_) = sentences(service, project, RULE)
    apply_batch(service, project, "Rule", [rule], author=7)
    if opening != "outdated prediction":
        caller.predict(1)
    sitting = {"parent_prediction": 1, "lead_time": 60, "created_at": (before + timedelta(days=1)).isoformat()}
    sitting["draft_created_at"] = before.isoformat() if opening == "earlier draft" else None
    number = caller.annotate(1, {DAMP: "Evidence"}, **sitting)
    assert (rule in labels(service, project)) == kept
    caller.annotate(1, {DAMP: "Finding"}, number=number, **sitting)
    assert (rule in labels(service, project)) == kept
