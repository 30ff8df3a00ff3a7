"""A backend on the published `label-studio-ml`, in its own environment, calling Glossator."""

from glossator.demo.processes import running
from tests.e2e.test_connecting import CONFIG, LABELS, TEXT
from tests.programs import ROOT, eventually, free_port, require

_SERVE = """
import sys
from glossator_forwarder import GlossatorForwarder
from label_studio_ml.api import init_app
init_app(GlossatorForwarder, model_dir=sys.argv[1], redis_host=None).run("127.0.0.1", int(sys.argv[2]))
"""


def test_label_studio_gets_our_suggestions_through_a_teams_own_backend(stack, tmp_path):
    python = require(ROOT / ".venv-label-studio-ml/bin/python", "run `make test`")
    port, settings = free_port(), stack.service.settings
    environment = {
        "PYTHONPATH": str(ROOT / "integrations"),
        "GLOSSATOR_URL": stack.url,
        "GLOSSATOR_USER": settings.username,
        "GLOSSATOR_PASSWORD": settings.password,
    }
    with running([python, "-c", _SERVE, tmp_path, str(port)], environment, tmp_path / "sdk.log", port):
        record = stack.studio.create_project("Forwarded", CONFIG)
        stack.studio.call(
            "POST", "/api/ml/", {"project": record.id, "url": f"http://127.0.0.1:{port}", "title": "Team"}
        )
        login = ("--url", stack.studio.url, "--token", stack.label_studio.login.token)
        assert "--no-backend" in stack.run("connect", *login, "--project", record.id, succeeds=False)
        project = stack.connect("--project", record.id, "--no-backend")
        first, second = stack.add(project, TEXT, TEXT)
        stack.annotate(first, TEXT, LABELS)
        eventually(lambda: "1 done" in stack.run("status"))
        shown = stack.studio.call("GET", f"/api/projects/{record.id}/next/")
        (prediction,) = shown["predictions"]
        labels = {item["value"]["text"]: item["value"]["labels"][0] for item in prediction["result"]}
        assert (shown["id"], labels) == (second, LABELS)
        assert "has to forward to Glossator" in stack.run("doctor")

        stack.run("remove", "--project", record.id, "--yes")
        assert [backend.title for backend in stack.studio.backends(record.id)] == ["Team"]
        assert [hook.url for hook in stack.studio.webhooks(record.id)] == [f"http://127.0.0.1:{port}/webhook"]
        stack.studio.delete_project(record.id)
