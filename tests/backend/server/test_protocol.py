"""The five routes: their answers, their credentials and their refusals."""

import pytest

from glossator.server.app import create_app
from tests.payloads import CONFIG, Caller, run_jobs

DAMP = "The inspector found damp on the bedroom wall."


def test_setup_and_versions_name_the_one_fixed_version(client, caller):
    assert client.post("/setup", json={"project": caller.name, "schema": CONFIG}).json == {"model_version": "Glossator"}
    assert client.get("/versions").json == {"versions": ["Glossator"]}


def test_only_health_answers_without_credentials(service):
    stranger = create_app(service).test_client()
    assert stranger.get("/health").json["status"] == "UP"
    for route in ("POST /setup", "POST /predict", "POST /webhook", "GET /versions", "GET /nowhere"):
        method, path = route.split()
        for auth in (None, ("glossator", "wrong"), ("glossator", "密码")):
            assert stranger.open(path, method=method, json={}, auth=auth).status_code == 401


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/setup", {"schema": CONFIG}, "project"),
        ("/setup", {"project": "three", "schema": CONFIG}, "project"),
        ("/setup", [], "body"),
        ("/predict", {"project": "1.2", "label_config": CONFIG, "tasks": {}}, "tasks"),
        ("/predict", {"project": "1.2", "label_config": CONFIG, "tasks": [{"id": 1}]}, "tasks.0.data"),
        ("/predict", {"project": "1.2", "label_config": CONFIG, "tasks": [{"id": 2**70, "data": {}}]}, "tasks.0.id"),
        ("/webhook", {"project": {}}, "action"),
        ("/webhook", {"action": "TASKS_CREATED", "project": {"id": 1}}, "project.created_at"),
        ("/webhook", Caller(None).event("ANNOTATION_CREATED", task={}, annotation={"id": "x"}), "annotation.id"),
        ("/webhook", Caller(None).event("TASKS_DELETED"), "tasks"),
    ],
)
def test_a_bad_request_is_refused_by_the_name_of_its_field(client, path, body, field):
    response = client.post(path, json=body)
    assert (response.status_code, response.json["error"].split(":")[0]) == (400, field)


@pytest.mark.parametrize("body", [b"{", b"\xff\xfe\x00", b"[" * 100_000], ids=["cut", "binary", "deep"])
def test_a_body_that_is_not_usable_json_is_refused(client, body):
    response = client.post("/webhook", data=body)
    assert (response.status_code, response.json["error"].split(":")[0]) == (400, "body")


def test_an_overlong_request_is_refused_before_it_is_read(client):
    response = client.post("/webhook", data=b"{}", environ_overrides={"CONTENT_LENGTH": str(2**30)})
    assert response.status_code == 413
    assert "268,435,456 bytes" in response.json["error"]


def test_a_bad_task_does_not_spoil_its_batch(caller):
    first, second, empty = caller.add(DAMP, DAMP, "  ")
    caller.annotate(first, {DAMP: "Evidence"})
    results = caller.predict({"id": "x"}, second, {"id": 9, "data": {"decision": 7}}, empty)
    assert [result and len(result["result"]) for result in results] == [[], 1, [], 0]


def test_an_unsupported_project_is_served_once_its_config_is_mended(client, service):
    caller = Caller(client, config="<View></View>")
    assert client.post("/setup", json={"project": caller.name, "schema": caller.config}).status_code == 200
    first, second = caller.add(DAMP, DAMP)
    caller.annotate(first, {DAMP: "Evidence"})
    assert caller.predict(second) == [[]]
    caller.config = CONFIG
    caller.send(caller.event("PROJECT_UPDATED"))
    assert run_jobs(service) == []
    assert caller.suggested(second) == {DAMP: "Evidence"}


def test_a_failure_reaches_neither_the_caller_nor_the_log_with_its_text(client, caller, monkeypatch, capsys):
    from glossator.logs import configure_logs

    def fail(service, event):
        raise KeyError(event.tasks[0].data["decision"])

    monkeypatch.setattr("logging.root.handlers", [])
    configure_logs()
    monkeypatch.setattr("glossator.server.protocol.record_event", fail)
    response = client.post("/webhook", json=caller.event("TASKS_CREATED", tasks=[caller.task(1, DAMP)]))
    log = capsys.readouterr().err
    assert response.status_code == 500
    assert '"error": "KeyError"' in log
    assert "damp" not in log + response.text
