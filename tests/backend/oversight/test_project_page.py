import pytest

from glossator.oversight import tallies
from glossator.store.versions import serving_version
from glossator.studio.templates import read_template
from tests.payloads import Caller, run_jobs, span
from tests.visitors import signed_in

SEEN = "The examiner saw the knee."
FOUND = "The Board finds for the claimant."
RULE = "The law requires a nexus."
TEXT = f"{SEEN} {FOUND} {RULE}"
GOLD = {SEEN: "Evidence", FOUND: "Finding", RULE: "Rule"}
LINES = [f"The witness number {number} gave a statement." for number in range(50)]
LONG = "\n\n".join(LINES)


@pytest.fixture
def database_url(request):
    """One test reads every table that the page does, so it alone runs on PostgreSQL too."""
    return request.getfixturevalue("postgres_url") if getattr(request, "param", "") else ""


def copy_of(text, sentence, label, batch):
    note = {"origin": "lateral", "values": [label], "batch": batch}
    return span(text, sentence, label, origin="prediction", meta={"glossator": note})


@pytest.mark.parametrize("database_url", ["", "postgresql"], indirect=True)
def test_labels_are_counted_once_each_by_origin_and_credited_to_their_makers(manage, caller):
    manager = manage(TEXT, TEXT, TEXT, TEXT)
    caller.annotate(1, GOLD, author=1, lead_time=600)
    manager.label_laterally(RULE, "Rule", author=3)
    opened = caller.predict(2)[0]["result"]
    assert [item["value"]["labels"] for item in opened] == [["Evidence"], ["Finding"], ["Rule"]]
    corrected = [opened[0], span(TEXT, FOUND, "Evidence"), opened[2]]
    caller.annotate(2, corrected, author=2, lead_time=30, parent_prediction=5)

    assert manager.read("project", "tasks-done") == "Tasks done 2 of 4"
    assert manager.read("project", "sentences-labelled") == "Sentences labelled 8 of 12"
    assert manager.read("project", "accepted") == "Suggestions accepted 50% 1 of 2"
    assert manager.read("project", "lateral") == "Labelled laterally 38% 3 sentences"
    assert "Evidence 3 38% By hand: 2 Accepted suggestion: 1 Finding 1 12%" in manager.read("project", "labels")
    people = manager.read("project", "people")
    assert people.endswith("user 3 0 0 0 4 – – – user 1 1 3 0 0 – 10 min user 2 1 1 1 0 50% 30 s")


def test_agreement_leaves_out_lateral_copies_and_tasks_that_opened_with_suggestions(manage, caller):
    manager = manage(LONG, TEXT)
    batch = manager.label_laterally(LINES[0], "Rule", author=3)
    for author, findings in ((1, 25), (2, 27)):
        own = [span(LONG, line, "Finding" if n <= findings else "Evidence") for n, line in enumerate(LINES) if n]
        caller.annotate(1, [copy_of(LONG, LINES[0], "Rule", batch), *own], author=author, lead_time=9)
        caller.annotate(2, [span(TEXT, RULE, "Rule", origin="prediction")], author=author, lead_time=9)

    agreement = manager.read("project", "agreement")

    assert "From 1 task that" in agreement
    # Of 98 values 52 are Finding, and 2 sentences are split: 1 - 97 * 2 / (52 * 46).
    assert "Finding 27 93% 0.92 reliable Evidence 2×" in agreement
    assert "Rule 0 – too few to tell" in agreement
    assert "All labels 49 96% 0.92" in agreement
    assert "Settle 2 disagreements" in agreement


def test_one_persons_two_annotations_are_nothing_to_compare(manage, caller):
    manager = manage(TEXT)
    caller.annotate(1, GOLD, author=1)
    caller.annotate(1, {SEEN: "Rule"}, author=1)

    assert manager.read("project", "agreement").startswith("Agreement There is nothing to compare")


def test_only_tasks_that_changed_are_counted_again(manage, caller, monkeypatch):
    manager = manage(TEXT, TEXT, TEXT)
    first, _, _ = (caller.annotate(task, GOLD) for task in (1, 2, 3))
    manager.open("project")
    counted, tally = [], tallies._tally
    monkeypatch.setattr(tallies, "_tally", lambda corpus, one: counted.append(one.task.number) or tally(corpus, one))

    caller.annotate(1, {SEEN: "Evidence"}, number=first)
    caller.send(caller.event("TASKS_DELETED", tasks=[{"id": 3}]))

    assert manager.read("project", "sentences-labelled") == "Sentences labelled 4 of 6"
    assert counted == [1]


def test_a_long_count_shows_its_progress_and_no_partial_figures(manage, caller, monkeypatch):
    manager = manage(*[SEEN] * 60)
    manager.label_laterally(SEEN, "Evidence", author=3)
    monkeypatch.setattr(tallies, "_PATIENCE_SECONDS", 0)

    assert manager.read("project", "figures") == "Counting labels: 50 of 60 tasks…"
    assert manager.read("project", "lateral") == "Labelled laterally 100% 60 sentences"


def test_quality_is_marked_optimistic_and_versions_are_trained_and_rolled_back(manage, caller, service):
    manager = manage(*(f"{TEXT} It was heard on day {day}." for day in range(3)))
    caller.annotate(1, GOLD)
    caller.annotate(2, GOLD)
    assert not run_jobs(service)
    assert "optimistic" not in manager.read("project", "quality")
    caller.annotate(3, [span(TEXT, *labelled, origin="prediction") for labelled in GOLD.items()])
    manager.post("project/train")
    assert "Training was asked for" in manager.read("project", "versions")
    assert not run_jobs(service)

    quality = manager.read("project", "quality")
    assert "Version 2, cross-validated on 3 tasks" in quality and "F1 optimistic Blind F1" in quality
    assert "only the 2 tasks labelled without suggestions" in quality
    assert len(manager.open("project").xpath("//g[@class='all']/circle")) == 2

    assert manager.post("project/versions/1/serve").status_code == 303
    with service.store.session() as session:
        assert serving_version(session, manager.project.id).number == 1
    assert "Available: 2, 1" in manager.post("project/versions/7/serve").text


def test_a_failing_job_heads_the_page(manage, caller, service, monkeypatch, tmp_path):
    manager, absent = manage(TEXT), tmp_path / "absent"
    caller.annotate(1, GOLD)
    monkeypatch.setattr("glossator.labelling.training.train_labeller", lambda *_, **__: absent.read_text())
    run_jobs(service, "learn")

    assert manager.read("project", "trouble").startswith("The job “learn” is failing: [Errno 2]")


@pytest.mark.parametrize("share", ["101", "-1", "nan", "a tenth", ""])
def test_the_blind_shares_are_percentages(manage, service, share):
    manager = manage(TEXT)
    assert manager.post("project/blind", blind="12.5", double="100").status_code == 303

    assert "a percentage from 0 to 100" in manager.post("project/blind", blind="50", double=share).text
    options = service.find_project(1).options
    assert (options.blind_share, options.double_share) == (0.125, 1)


def test_a_revision_project_counts_what_became_of_the_proposals(client, service, monkeypatch):
    clerk = Caller(client, read_template("revision"), field="draft")

    def submit(decision, decided_by, revised_by, **extra):
        revised = {"from_name": "revised", "type": "textarea", "value": {"text": ["So."]}, "origin": revised_by}
        decided = {"from_name": "decision", "type": "choices", "value": {"choices": [decision]}, "origin": decided_by}
        clerk.annotate(clerk.add("The claim is allowed.")[0], [revised, decided], **extra)

    for _ in range(2):
        submit("Accept", "prediction", "prediction", lead_time=9)
    submit("Accept", "prediction", "prediction-changed", lead_time=9)
    submit("Nothing is missing", "prediction-changed", "prediction", lead_time=9)
    submit("Nothing is missing", "prediction", "prediction", lead_time=9)
    submit("Edit", "manual", "manual")
    visitor = signed_in(service, monkeypatch)

    page = " ".join(visitor.get("/projects/1/project").text.split())

    for figure in ("as proposed</h3><b>50%</b> 2 of 4", "Edited</h3><b>25%</b> 1 of 4", "Dismissed</h3><b>25%</b>"):
        assert figure in page
    assert "Train now" in page and "Blind sample" not in page
    assert visitor.get("/projects/1/audit").status_code == 404
