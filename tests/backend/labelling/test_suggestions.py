"""From events to what the next task opens with, with no API token."""

import pytest
from click.testing import CliRunner

from glossator.commands import main
from glossator.labelling.corpus import current_corpus
from glossator.service import Service
from glossator.store.projects import set_options
from tests.payloads import Caller, run_jobs, span

DAMP = "The inspector found damp on the bedroom wall."
DUTY = "A landlord must return the deposit within thirty days."
HELD = "The Tribunal finds that the deposit was wrongly withheld."
LABELS = {DAMP: "Evidence", DUTY: "Rule", HELD: "Finding"}
TEXT = "\r\n\r\n".join(LABELS)


def status():
    return CliRunner().invoke(main, ["status"]).output


def files(service):
    return [path for path in (service.settings.data_dir / "projects").rglob("*") if path.is_file()]


@pytest.fixture
def tasks(caller):
    """One labelled, and one not."""
    tasks = caller.add(TEXT, f"😀\r\n\r\n{TEXT}")
    caller.annotate(tasks[0], LABELS)
    return tasks


def test_with_no_labels_nothing_is_suggested(caller):
    assert caller.predict(*caller.add(TEXT)) == [{"result": [], "score": 0.0, "model_version": "Glossator"}]


def test_a_submission_labels_the_next_task_before_any_job_has_run(caller, tasks):
    assert caller.suggested(tasks[1]) == LABELS
    region = caller.predict(tasks[1])[0]["result"][0]
    assert (region["from_name"], region["to_name"], region["origin"]) == ("role", "body", "prediction")
    assert 0.8 <= region["score"] <= 1
    assert f"in Task 1: “{DAMP}”" in region["meta"]["text"][1]


@pytest.mark.parametrize("trained", [False, True])
def test_edits_and_deletions_are_honoured_at_once(service, caller, tasks, trained):
    if trained:
        assert run_jobs(service) == []
        assert "version 1: serving" in status()
    caller.annotate(tasks[0], {**LABELS, DAMP: "Rule"}, number=1)
    assert caller.suggested(tasks[1])[DAMP] == "Rule"
    caller.send(caller.event("ANNOTATIONS_DELETED", annotations=[{"id": 1}]))
    assert caller.suggested(tasks[1]) == {}


def test_skips_probes_and_our_own_suggestions_teach_nothing(service, caller):
    first, second, third = caller.add(TEXT, TEXT, TEXT)
    caller.annotate(first, LABELS, was_cancelled=True)
    caller.annotate(second, [span(TEXT, DAMP, "Evidence", control="probe")])
    caller.tasks[third]["predictions"] = [{"id": 1, "result": [span(TEXT, DAMP, "Rule")]}]
    assert caller.suggested(third) == {}


def test_a_phrase_teaches_its_sentence(caller):
    first, second = caller.add(TEXT, TEXT)
    caller.annotate(first, {"found damp": "Evidence", "must return": "Rule"})
    assert caller.suggested(second).items() >= {DAMP: "Evidence", DUTY: "Rule"}.items()


def test_a_deleted_tasks_text_is_quoted_no_more_and_leaves_the_disk(service, caller, tasks):
    secret = "The inspector found zanzibar damp on the bedroom wall."
    (private,) = caller.add(secret)
    caller.annotate(private, {secret: "Evidence"})
    run_jobs(service)
    assert "zanzibar" in str(caller.predict(tasks[1]))
    assert any(b"zanzibar" in path.read_bytes() for path in files(service))
    caller.send(caller.event("TASKS_DELETED", tasks=[{"id": private}]))
    assert "zanzibar" not in str(caller.predict(tasks[1]))
    assert run_jobs(service) == []
    assert not any(b"zanzibar" in path.read_bytes() for path in files(service))


def test_projects_learn_nothing_from_each_other(client, tasks):
    other = Caller(client, number=2)
    assert other.suggested(other.add(TEXT)[0]) == {}


def test_a_label_removed_from_the_config_is_not_suggested(service, caller, tasks):
    run_jobs(service)
    caller.config = caller.config.replace('<Label value="Rule"/>', "")
    assert "Rule" not in caller.suggested(tasks[1]).values()
    assert caller.suggested(tasks[1])[DAMP] == "Evidence"


@pytest.mark.parametrize(
    ("control", "values"),
    [
        ('<Choices name="c" toName="t"><Choice value="A"/><Choice value="B" alias="b"/></Choices>', [["A"], ["b"]]),
        (
            '<Taxonomy name="c" toName="t"><Choice value="A"><Choice value="B > C"/></Choice></Taxonomy>',
            [[["A"]], [["A", "B > C"]]],
        ),
    ],
    ids=["choices", "taxonomy"],
)
def test_a_task_of_one_sentence_gets_one_choice(client, control, values):
    caller = Caller(client, f'<View><Text name="t" value="$decision"/>{control}</View>')
    kind = "choices" if "Choices" in control else "taxonomy"
    tasks = caller.add(DAMP, f"{DUTY} {HELD}", f" {DUTY} {HELD}\n")
    for task, value in zip(tasks, values, strict=False):
        caller.annotate(task, [{"from_name": "c", "to_name": "t", "type": kind, "value": {kind: value}}])
    (region,) = caller.predict(tasks[2])[0]["result"]
    assert (region["type"], region["value"]) == (kind, {kind: values[1]})


def test_a_blind_task_opens_without_suggestions(service, caller, tasks):
    set_options(service.store, service.find_project(1).id, {"blind_share": 1})
    assert caller.suggested(tasks[1]) == {}


def test_the_encoder_suits_the_language_and_can_be_changed(service, caller):
    text = "本院认为，被告应当返还借款。原告提交了借条和转账记录。"
    first, second = caller.add(text, text)
    caller.annotate(first, {"本院认为，被告应当返还借款。": "Finding", "原告提交了借条和转账记录。": "Evidence"})
    run_jobs(service)
    before = caller.suggested(second)
    assert "multilingual" in service.find_project(1).options.encoder
    set_options(service.store, service.find_project(1).id, {"encoder": "another"})
    assert run_jobs(service) == []
    assert current_corpus(service, service.find_project(1).id).index.encoder == "another"
    assert caller.suggested(second) == before != {}


def test_a_new_splitter_keeps_every_label(service, caller, tasks, monkeypatch):
    run_jobs(service)
    monkeypatch.setattr("glossator.labelling.sentences.SPLITTER_VERSION", "next")
    caller.client.application.extensions["glossator"] = Service(service.settings)
    assert caller.suggested(tasks[1]) == LABELS


def test_damaged_artefacts_are_built_again(service, caller, tasks):
    run_jobs(service)
    for path in files(service):
        if path.suffix == ".npy":
            path.write_bytes(path.read_bytes()[:50])
    restarted = caller.client.application.extensions["glossator"] = Service(service.settings)
    assert caller.suggested(tasks[1]) == LABELS
    assert run_jobs(restarted) == []
    assert "version 2: serving" in status()
    assert "version 1: damaged" in status()


def test_a_failed_training_leaves_the_old_version_serving_and_says_so(service, caller, tasks, monkeypatch):
    run_jobs(service)

    def full_disk(*arguments, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("glossator.labelling.training.train_labeller", full_disk)
    caller.send(caller.event("START_TRAINING"))
    run_jobs(service)
    assert "version 1: serving" in status()
    assert "job learn: failing: [Errno 28] No space left on device" in status()
    assert caller.suggested(tasks[1]) == LABELS


def test_a_rollback_holds_until_start_training(service, caller, tasks):
    run_jobs(service)
    caller.annotate(tasks[1], LABELS)
    run_jobs(service)
    assert CliRunner().invoke(main, ["rollback", "1"]).exit_code == 0
    caller.annotate(caller.add(TEXT)[0], LABELS)
    run_jobs(service)
    assert "version 3: not promoted" in status()
    assert "version 1: serving" in status()
    caller.send(caller.event("START_TRAINING"))
    run_jobs(service)
    assert "version 4: serving" in status()
