import pytest

from glossator.labelling.corpus import current_corpus
from glossator.store.tables import Batch, Job
from tests.payloads import run_jobs

RULE = "The law requires a nexus <b>to</b> service."
PARTS = ("knee", "back", "wrist", "ankle", "neck")


def gold(part):
    return {
        f"The examiner measured the {part} on that day.": "Evidence",
        RULE: "Rule",
        f"We find that the {part} claim succeeds.": "Finding",
    }


@pytest.fixture
def manager(manage, caller):
    """The rule is labelled Finding in the last of five tasks."""
    manager = manage(*(" ".join(gold(part)) for part in PARTS))
    for task, part in enumerate(PARTS, 1):
        caller.annotate(task, gold(part) | ({RULE: "Finding"} if part == "neck" else {}))
    return manager


def cards(manager, query=""):
    return manager.open(f"audit{query}").xpath("//article")


def audited(manager):
    manager.open("audit")
    assert not run_jobs(manager.service, "audit")
    return cards(manager)


def press(manager, card, words):
    (button,) = [button for button in card.iter("button") if button.text_content() == words]
    sentences = button.get("data-sentences").split()
    return manager.post("audit/settle", label=button.get("data-label"), sentence=sentences)


def labels_of(manager, text):
    corpus = current_corpus(manager.service, manager.project.id)
    return [corpus.labels.name(row) for row in range(corpus.index.size) if corpus.index.text(row) == text]


def is_owed(manager, kind):
    with manager.service.store.session() as session:
        job = session.get(Job, (manager.project.id, kind, 0))
    return bool(job and job.due_at is not None)


def stored(manager, kind):
    files = (manager.service.folder(manager.project) / kind).rglob("*")
    return b"".join(file.read_bytes() for file in files if file.is_file())


def test_the_odd_one_among_twins_is_listed_with_links_to_both_and_as_text(manager):
    (card,) = audited(manager)

    assert "probably Rule too, like 4 copies of it" in card.text_content()
    assert [own.text_content() for own in card.find_class("own")] == [RULE, RULE]
    start = " ".join(gold("neck")).index(RULE)
    assert card.xpath(".//a/@href")[0] == f"/projects/1/lateral?task=5&at={start}"


@pytest.mark.parametrize(("words", "findings"), [("Both Rule", 0), ("Both are right", 1), ("Both Finding", 2)])
def test_an_item_is_settled_either_way_by_one_batch_and_comes_back_when_that_is_undone(manager, words, findings):
    (card,) = audited(manager)
    before = manager.open("audit").xpath("//button/@data-sentences")[0]

    batch = press(manager, card, words).json["batch"]

    assert labels_of(manager, RULE).count("Finding") == findings
    assert cards(manager) == audited(manager) == []
    with manager.service.store.session() as session:
        assert (session.get(Batch, batch).origin, session.get(Batch, batch).author) == ("adjudicated", 9)
    assert manager.post(f"lateral/batches/{batch}/undo").status_code == 200
    assert [card.xpath(".//button/@data-sentences")[0] for card in audited(manager)] == [before]


def test_ties_come_first_and_need_no_job_and_a_ruling_leaves_agreement_as_it_was(manager, caller):
    finding = "We find that the knee claim succeeds."
    caller.annotate(1, gold("knee") | {finding: "Evidence"}, author=2)
    for author, label in ((2, "Rule"), (3, "Evidence")):
        caller.annotate(2, gold("back") | {RULE: label}, author=author)
    assert [card.find_class("tag")[0].text for card in cards(manager)] == ["Tie", "Disagreement"]
    assert [card.find_class("tag")[0].text for card in audited(manager)] == ["Tie", "Near-identical", "Disagreement"]

    press(manager, cards(manager, "?only=disagreement")[0], "Finding")

    assert labels_of(manager, finding) == ["Finding"]
    assert len(cards(manager, "?only=disagreement")) == 1
    assert "All labels 6 67%" in manager.read("project", "agreement")


def test_an_audit_is_made_when_its_page_finds_the_labels_changed_and_at_no_other_time(manager, caller):
    assert not is_owed(manager, "audit")
    audited(manager)
    assert not run_jobs(manager.service, "learn")
    manager.open("audit")
    assert not is_owed(manager, "audit")

    caller.annotate(5, gold("neck"), number=5)

    assert cards(manager, "?watching") == []
    assert not is_owed(manager, "audit")
    assert "Making a new audit" in manager.read("audit", "report")
    assert is_owed(manager, "audit")


def test_a_deleted_task_leaves_the_audit_and_the_map_at_once_and_neither_stores_text(manager, caller):
    (card,) = audited(manager)
    manager.open("map")
    assert not run_jobs(manager.service, "map")
    assert "neck" in manager.client.get("/projects/1/map/points").text

    caller.send(caller.event("TASKS_DELETED", tasks=[{"id": 5}]))

    assert cards(manager) == []
    assert "edited or deleted" in press(manager, card, "Both Rule").text
    shown = manager.client.get("/projects/1/map/points").text
    assert "knee" in shown and "neck" not in shown
    for kind in ("audit", "map"):
        assert b"made_at" in stored(manager, kind)
        assert not any(word in stored(manager, kind) for word in (b"neck", b"nexus", b"examiner"))


def test_settling_an_unknown_sentence_is_refused(manager):
    for sentence in ("", "x", "1/1", "1:stale:2/0", "9" * 30 + ":a/1"):
        response = manager.post("audit/settle", label="Rule", sentence=sentence)

        assert response.status_code == 400 and "Reload the page" in response.text


def test_a_passage_that_two_people_marked_whole_is_one_dispute(manage, caller):
    passage = "The knee was seen. The back was seen."
    manager = manage(f"{passage} It is so ordered.")
    caller.annotate(1, {passage: "Evidence"}, author=1)
    caller.annotate(1, {passage: "Finding"}, author=2)

    (card,) = cards(manager)
    press(manager, card, "Evidence")

    assert card.find_class("own")[0].text_content() == passage
    assert labels_of(manager, "The knee was seen.") == labels_of(manager, "The back was seen.") == ["Evidence"]
    assert cards(manager) == []


def test_the_map_takes_new_labels_without_being_drawn_again_but_not_many_new_sentences(manage, caller, service):
    manager = manage(*(" ".join(gold(part)) for part in PARTS))
    assert "Making the map" in manager.read("map", "report")
    assert not run_jobs(service, "map")
    manager.label_laterally(RULE, "Rule", author=1)

    manager.open("map")
    shown = manager.client.get("/projects/1/map/points").json

    assert not is_owed(manager, "map")
    assert len(shown["points"]) == 11
    assert [(point["text"], point["label"], point["weight"]) for point in shown["points"] if point["label"] >= 0] == [
        (RULE, 2, 5)
    ]
    caller.add(" ".join(gold("shoulder")))
    run_jobs(service, "index")
    manager.open("map")
    assert is_owed(manager, "map")


def test_a_damaged_report_is_made_again(manager):
    audited(manager)
    for file in (manager.service.folder(manager.project) / "audit").glob("*.json"):
        file.write_text("{")

    assert len(audited(manager)) == 1


def test_a_project_without_text_has_pages_that_say_so(manage):
    manager = manage("")

    assert "There are no sentences to map yet" in manager.open("map").text_content()
    assert manager.read("audit", "items") == "There are no labels to audit yet."
    assert manager.read("project", "sentences-labelled") == "Sentences labelled 0 of 0"
