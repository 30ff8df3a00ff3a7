"""`connect`, `doctor` and `sync` against real Label Studio."""

import httpx
import pytest

from glossator.demo import processes
from glossator.settings import StudioAccess
from glossator.studio.client import Studio
from tests.e2e.conftest import LOGIN, LabelStudio
from tests.programs import eventually, free_port, label_studio_program

DAMP = "The inspector found damp on the bedroom wall."
DUTY = "A landlord must return the deposit within thirty days."
TEXT = f"{DAMP}\r\n{DUTY}"
LABELS = {DAMP: "Evidence", DUTY: "Rule"}
CONFIG = (
    '<View><Labels name="label" toName="text"><Label value="Evidence"/><Label value="Rule"/></Labels>'
    '<Text name="text" value="$text"/></View>'
)


def opened(stack, task, version="Glossator"):
    """The labels of a version's predictions, when the task's row is clicked."""
    predictions = stack.studio.call("GET", f"/api/tasks/{task}/")["predictions"]
    results = [one["result"] for one in predictions if one["model_version"] == version]
    return [[item["value"]["labels"][0] for item in result] for result in results]


def add_by_hand(stack, project, title):
    settings = stack.service.settings
    stack.studio.save_backend(None, project.id, stack.url, title, (settings.username, settings.password))


def test_sync_repairs_what_was_missed_and_renews_only_our_predictions(stack):
    record = stack.studio.create_project("Appeals", CONFIG)
    first, second, third = stack.studio.import_tasks(record.id, [{"data": {"text": TEXT}}] * 3)
    annotation = stack.annotate(first, TEXT, LABELS)
    stack.studio.update_project(record.id, model_version="")
    project = stack.connect("--project", record.id)
    eventually(lambda: "3 tasks, 1 done" in stack.run("status"))
    assert opened(stack, second) == [["Evidence", "Rule"]]
    theirs = [{"from_name": "label", "to_name": "text", "type": "labels", "value": {"labels": ["Rule"]}}]
    stack.studio.call("POST", "/api/predictions/", {"task": second, "result": theirs, "model_version": "theirs"})
    assert "A test event arrived" in stack.run("doctor")

    stack.stop()
    assert "Nothing answers" in stack.run("doctor", succeeds=False)
    stack.studio.delete_annotation(annotation)
    stack.annotate(first, TEXT, {DAMP: "Rule", DUTY: "Evidence"})
    stack.studio.delete_task(third)
    missed = "annotations added: 1, annotations deleted: 1"
    assert missed in stack.run("sync", "--project", project.number, "--dry-run")
    assert missed in stack.run("sync", "--project", project.number)
    assert "annotations" not in stack.run("sync", "--project", project.number)
    assert "2 tasks, 1 done" in stack.run("status")

    stack.start()
    eventually(lambda: opened(stack, second) == [["Rule", "Evidence"]])
    assert opened(stack, second, "theirs") == [["Rule"]]


def test_a_backend_added_by_hand_gets_its_webhook_credentials_and_fetches_files(make_stack, label_studio):
    stack = make_stack(LABEL_STUDIO_URL=label_studio.url, LABEL_STUDIO_API_KEY=LOGIN.token).start()
    record = stack.studio.create_project("By hand", CONFIG.replace('"$text"', '"$text" valueType="url"'))
    add_by_hand(stack, record, "Our model")
    eventually(lambda: "Authorization" in stack.studio.webhooks(record.id)[0].headers)
    eventually(lambda: stack.service.find_project(record.id).model_version == "Our model")

    api = httpx.Client(base_url=label_studio.url, headers={"Authorization": f"Token {LOGIN.token}"}, timeout=60)
    upload = api.post(f"/api/projects/{record.id}/import?commit_to_project=false", files={"a.txt": ("a.txt", TEXT)})
    whole = {"file_upload_ids": upload.json()["file_upload_ids"], "files_as_tasks_list": False}
    api.post(f"/api/projects/{record.id}/reimport", json=whole).raise_for_status()
    (first,) = stack.studio.tasks(record.id, list(stack.studio.task_stamps(record.id)))
    assert first.data["text"].startswith("/data/upload/")
    second, foreign = stack.studio.import_tasks(record.id, [first.data, {"text": f"{stack.url}/health"}])
    stack.annotate(first.id, TEXT, LABELS)
    eventually(lambda: "3 tasks, 1 done" in stack.run("status") and "not been fetched" not in stack.run("status"))
    assert opened(stack, second, "Our model") == [["Evidence", "Rule"]]
    assert f"Task {foreign}: Its text is behind a URL that is not a file of" in stack.run("status")


def test_without_a_token_doctor_prints_the_header_that_makes_events_arrive(stack):
    record = stack.studio.create_project("No token", CONFIG)
    add_by_hand(stack, record, "Glossator")
    first, second = stack.studio.import_tasks(record.id, [{"data": {"text": TEXT}}] * 2)
    advice = stack.run("doctor", "--backend-url", stack.url, succeeds=False)
    assert "came without credentials" in advice
    assert "/setup is a legacy one" in advice
    name, value = next(line for line in advice.splitlines() if "Authorization: " in line).strip().split(": ")
    (hook,) = stack.studio.webhooks(record.id)
    stack.studio.save_webhook(hook.id, record.id, hook.url, {name: value})
    stack.annotate(first, TEXT, LABELS)
    eventually(lambda: "1 done" in stack.run("status"))
    assert opened(stack, second) == [["Evidence", "Rule"]]
    stack.run("doctor", "--backend-url", stack.url)


def test_doctor_names_what_is_broken_and_connect_mends_it(stack):
    project = stack.connect("--labels", "Reasoning > Finding, Evidence")
    (hook,) = stack.studio.webhooks(project.number)
    stack.studio.save_webhook(hook.id, project.number, hook.url, {})
    stack.studio.update_project(project.number, model_version="")
    report = stack.run("doctor", succeeds=False)
    assert "without Glossator's credentials" in report
    assert "never asks Glossator" in report
    stack.connect("--project", project.number)
    stack.run("doctor")
    assert len(stack.studio.backends(project.number)) == len(stack.studio.webhooks(project.number)) == 1

    stack.studio.update_project(project.number, label_config='<View><Image name="i" value="$image"/></View>')
    assert "Glossator needs a <Text" in stack.run("doctor", succeeds=False)
    assert "Glossator needs a <Text" in stack.run("status")
    nowhere = f"http://127.0.0.1:{free_port()}"
    assert "cannot reach Glossator" in stack.run("connect", "--labels", "A", "--backend-url", nowhere, succeeds=False)
    assert "refused the token" in stack.run("connect", "--token", "wrong", "--labels", "A", succeeds=False)


def test_if_none_repairs_a_changed_password_and_changes_nothing_else(stack):
    project = stack.connect("--labels", "Evidence,Rule", "--keep-config")
    before = stack.studio.call("GET", "/api/projects/")["count"], stack.studio.project(project.number).config
    stack.stop()
    stack.settings["BASIC_AUTH_PASS"] = "changed"
    stack.start()
    report = stack.run("doctor", succeeds=False)
    assert "cannot use the backend" in report and report.count("with other credentials") == 2

    assert "connected already" in stack.run("connect", "--if-none", "--labels", "Other")

    stack.run("doctor")
    assert (stack.studio.call("GET", "/api/projects/")["count"], stack.studio.project(project.number).config) == before


def test_deleting_a_project_takes_its_text_out_of_the_review_project(make_stack):
    stack = make_stack(GLOSSATOR_SYNC_SECONDS="1").start()
    project = stack.connect("--labels", "Evidence,Rule")
    (reviews,) = [one.number for one in stack.service.projects() if one.parent_id]
    stack.add(project, TEXT, TEXT, TEXT)

    def quoted():
        return str([task.data for task in stack.studio.tasks(reviews, list(stack.studio.task_stamps(reviews)))])

    eventually(lambda: DUTY in quoted())
    stack.studio.delete_project(project.number)
    eventually(lambda: not any(words in quoted() for words in (DAMP, DUTY, "Decision")))
    assert stack.studio.task_stamps(reviews)


@pytest.fixture
def guarded_studio(new_studio_folder, tmp_path):
    """With only one of the two address switches, and only personal tokens."""
    folder, port = new_studio_folder(tmp_path / "studio"), free_port()
    with processes.label_studio(label_studio_program(), folder, port, LOGIN, {"SSRF_PROTECTION_ENABLED": "true"}):
        legacy = Studio(StudioAccess(f"http://127.0.0.1:{port}", LOGIN.token))
        personal = legacy.call("POST", "/api/token/")["token"]
        legacy.call("POST", "/api/jwt/settings", {"api_tokens_enabled": True, "legacy_api_tokens_enabled": False})
        yield LabelStudio(legacy.url, processes.Login(LOGIN.email, LOGIN.password, personal))


def test_a_personal_token_works_and_a_missing_address_switch_is_named(guarded_studio, make_stack):
    stack = make_stack(guarded_studio).start()
    connect = ("connect", "--url", guarded_studio.url, "--labels", "Evidence,Rule", "--token")
    assert "is a legacy token while those are off" in stack.run(*connect, LOGIN.token, succeeds=False)
    assert "SSRF_PROTECTION_ENABLED=false" in stack.run(*connect, guarded_studio.login.token, succeeds=False)
    assert stack.studio.call("GET", "/api/projects/")["count"] == 0
    assert stack.service.settings.studio_access() is None

    stack.settings |= {"LABEL_STUDIO_URL": guarded_studio.url, "LABEL_STUDIO_API_KEY": guarded_studio.login.token}
    record = stack.studio.create_project("By hand", CONFIG)
    with pytest.raises(Exception, match="403"):
        add_by_hand(stack, record, "Glossator")
    assert "a backend but no webhook" in stack.run("doctor", "--backend-url", stack.url, succeeds=False)
