"""Fixtures for all tests: a service on a temporary store, and real Redis and PostgreSQL servers."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import pytest

from glossator.server.app import create_app
from glossator.service import Service
from glossator.settings import Settings
from tests.fakes import HashingEncoder
from tests.payloads import Caller
from tests.programs import free_port, redis_server, require

_databases = count()
# Some tests load reference models without going through our own loader, which turns this off.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI nothing may be skipped. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _no_real_installation(monkeypatch, tmp_path):
    for name in ("LABEL_STUDIO_URL", "LABEL_STUDIO_API_KEY", "REDIS_URL", "DATABASE_URL", "GLOSSATOR_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GLOSSATOR_DATA_DIR", str(tmp_path / "data"))


@pytest.fixture
def database_url():
    """SQLite. A module that overrides this with `either_database` runs on PostgreSQL as well."""
    return ""


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request):
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else ""


@pytest.fixture
def service(tmp_path, database_url, monkeypatch):
    """In this process, with the stand-in encoder and no Label Studio."""

    def load_encoder(name, cache):
        encoder = HashingEncoder()
        encoder.name = name
        return encoder

    monkeypatch.setattr("glossator.labelling.indexing.load_encoder", load_encoder)
    service = Service(Settings.load(tmp_path / "data", {"DATABASE_URL": database_url}))
    yield service
    service.store.close()


@pytest.fixture
def client(service):
    client = create_app(service).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = service.settings.authorization
    return client


@pytest.fixture
def caller(client):
    return Caller(client)


@pytest.fixture
def redis_url(tmp_path):
    port = free_port()
    with redis_server(port, tmp_path):
        yield f"redis://127.0.0.1:{port}/0"


@pytest.fixture(scope="session")
def postgres_server():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs = require(debian[-1] if debian else "initdb", "apt install postgresql").resolve().parent
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            subprocess.run([programs / program, *arguments], user=user, cwd=folder, check=True, capture_output=True)

        run("initdb", "-D", "data", "-U", "glossator", "-A", "trust", "-E", "UTF8", "--no-sync")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off"
        run("pg_ctl", "-D", "data", "-o", options, "-l", "log", "-w", "start")
        yield port, run
        run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database."""
    port, run = postgres_server
    name = f"test{next(_databases)}"
    run("createdb", "-h", "127.0.0.1", "-p", str(port), "-U", "glossator", name)
    return f"postgresql://glossator@127.0.0.1:{port}/{name}"
