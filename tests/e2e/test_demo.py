"""`glossator demo`, from the installed package."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import pytest

from glossator.encoding import model_cache
from glossator.settings import StudioAccess
from glossator.studio.client import Studio
from tests.programs import ROOT, free_port, label_studio_program, require


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Glossator installed outside the checkout, once from a wheel and once from a git URL."""
    folder = tmp_path_factory.mktemp("installed")
    source = folder / "source"
    for name in ("backend", "models", "label_config"):
        shutil.copytree(
            ROOT / name, source / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    git = [require("git", "apt install git"), "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    pip = [sys.executable, "-m", "pip", "--quiet"]
    for command in (
        [*git, "init", "-q"],
        [*git, "add", "."],
        [*git, "commit", "-qm", "Source"],
        [*pip, "install", "--no-deps", "--target", folder / "git", f"git+{source.as_uri()}"],
        [*pip, "wheel", "--no-deps", "--wheel-dir", folder, source],
    ):
        subprocess.run(command, cwd=source, check=True)
    subprocess.run([*pip, "install", "--no-deps", "--target", folder / "wheel", *folder.glob("*.whl")], check=True)
    shutil.rmtree(source)
    return folder


@contextmanager
def demo(package, data_dir, ports):
    """What it prints until it is ready. Leaving the block is Ctrl-C."""
    environment = {**os.environ, "PYTHONPATH": str(package), "PYTHONUNBUFFERED": "1"}
    where = [sys.executable, "-c", "import glossator, glossator_models; print(glossator, glossator_models)"]
    assert subprocess.check_output(where, env=environment, cwd=data_dir, text=True).count(str(package)) == 2
    options = [
        "--data-dir",
        data_dir,
        "--label-studio",
        label_studio_program(),
        "--port",
        ports[0],
        "--studio-port",
        ports[1],
    ]
    command = [sys.executable, "-m", "glossator", "demo", *map(str, options)]
    with subprocess.Popen(command, env=environment, cwd=data_dir, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while "Ctrl-C" not in printed:
                printed += (line := process.stdout.readline())
                assert line, printed
            yield printed
        finally:
            process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                process.wait(60)
            process.kill()
    assert process.returncode == 0
    for port in ports:
        socket.create_server(("127.0.0.1", port)).close()


def test_the_demo_opens_labelled_stops_on_ctrl_c_and_resumes(installed, new_studio_folder, tmp_path, pytestconfig):
    new_studio_folder(tmp_path / "label-studio")
    model_cache(tmp_path).symlink_to(pytestconfig.cache.mkdir("models"))
    ports = (free_port(), free_port())

    with demo(installed / "wheel", tmp_path, ports) as printed:
        token = re.search(r"Token: +(\w+)", printed)[1]
        studio = Studio(StudioAccess(f"http://127.0.0.1:{ports[1]}", token))
        decisions, reviews, drafts = map(int, re.findall(r"/projects/(\d+)", printed))
        assert studio.project(reviews).title.startswith("Review: ")
        task = studio.call("GET", f"/api/projects/{decisions}/next/")
        (prediction,) = task["predictions"]
        labels = {item["value"]["text"]: item["value"]["labels"] for item in prediction["result"]}
        assert len(labels) >= 15
        assert labels["THE EVIDENCE"] == ["Heading"]
        assert studio.call("GET", f"/api/projects/{drafts}/next/")["predictions"][0]["result"]
        studio.call("POST", f"/api/tasks/{task['id']}/annotations/", {"result": prediction["result"]})

    with demo(installed / "git", tmp_path, ports) as again:
        assert again == printed
        assert len(studio.task_stamps(decisions)) == 12
        following = studio.call("GET", f"/api/projects/{decisions}/next/")
        assert following["id"] == task["id"] + 1
        assert len(following["predictions"][0]["result"]) >= 15
        with httpx.Client(base_url=f"http://127.0.0.1:{ports[0]}", follow_redirects=True, trust_env=False) as browser:
            stylesheet = re.search(r'href="([^"]+\.css[^"]*)"', browser.get("/").text)[1]
            assert browser.get(stylesheet).headers["content-type"].startswith("text/css")
