"""Real Label Studio, real Glossator processes and a real browser."""

import os
import shutil
from dataclasses import dataclass

import pytest
from playwright.sync_api import sync_playwright

from glossator.demo import processes
from tests.e2e.editor import Editor
from tests.e2e.stack import Stack
from tests.programs import free_port, label_studio_program, require

LOGIN = processes.Login("admin@example.com", "teampassword1", "0123456789abcdef0123456789abcdef01234567")


@dataclass(frozen=True)
class LabelStudio:
    url: str
    login: processes.Login


@pytest.fixture(scope="session")
def new_studio_folder(tmp_path_factory):
    """Makes Label Studio data folders with no project. Its slow first start happens only once."""
    template = tmp_path_factory.mktemp("label-studio-template")
    with processes.label_studio(label_studio_program(), template, free_port(), LOGIN):
        pass
    return lambda folder: shutil.copytree(template, folder, dirs_exist_ok=True)


@pytest.fixture(scope="session")
def label_studio(request, tmp_path_factory):
    """Shared by the tests. TEST_LABEL_STUDIO_URL names one that is already running with `LOGIN`."""
    if url := os.environ.get("TEST_LABEL_STUDIO_URL"):
        yield LabelStudio(url, LOGIN)
        return
    folder = request.getfixturevalue("new_studio_folder")(tmp_path_factory.mktemp("label-studio"))
    port = free_port()
    with processes.label_studio(label_studio_program(), folder, port, LOGIN):
        yield LabelStudio(f"http://127.0.0.1:{port}", LOGIN)


@pytest.fixture
def make_stack(label_studio, tmp_path, pytestconfig):
    """Makes a stack that is not started yet, from environment variables such as REDIS_URL."""
    stacks = []

    def make(studio=label_studio, **settings):
        stacks.append(Stack(tmp_path / f"stack{len(stacks)}", studio, pytestconfig.cache.mkdir("models"), settings))
        return stacks[-1]

    yield make
    for stack in stacks:
        stack.close()


@pytest.fixture
def stack(make_stack):
    """With jobs in child processes."""
    return make_stack().start()


@pytest.fixture
def rq_stack(make_stack, redis_url):
    return make_stack(REDIS_URL=redis_url).start()


@pytest.fixture(scope="session")
def browser():
    chromium = require(shutil.which("chromium-browser") or "chromium", "apt install chromium")
    with sync_playwright() as playwright:
        arguments = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=chromium, args=arguments)


@pytest.fixture
def page(browser, label_studio):
    """Signed in to Label Studio."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(90_000)
    login = f"{label_studio.url}/user/login/"
    context.request.get(login)
    csrf = next(cookie["value"] for cookie in context.cookies() if cookie["name"] == "csrftoken")
    form = {"email": LOGIN.email, "password": LOGIN.password, "csrfmiddlewaretoken": csrf}
    assert context.request.post(login, form=form, max_redirects=0).status == 302
    yield context.new_page()
    context.close()


@pytest.fixture
def editor(page, label_studio):
    return Editor(page, label_studio.url)
