"""Backup, restore, removal and metrics."""

import threading
import zipfile

import pytest
from click.testing import CliRunner
from sqlalchemy import func, select

from glossator.commands import main
from glossator.server.app import create_app
from glossator.service import Service
from glossator.settings import Settings
from glossator.store.tables import Annotation, Task
from tests.payloads import Caller, run_jobs

DAMP, DUTY = "The inspector found zanzibar damp.", "A landlord must return the deposit."
TEXT, LABELS = f"{DAMP} {DUTY}", {DAMP: "Evidence", DUTY: "Rule"}


def glossator(*arguments, database=""):
    return CliRunner().invoke(main, list(map(str, arguments)), env={"DATABASE_URL": database})


@pytest.fixture
def labelled(service, caller):
    first, second = caller.add(TEXT, TEXT)
    caller.annotate(first, LABELS)
    run_jobs(service)
    return second


class TestOnEitherDatabase:
    @pytest.fixture
    def database_url(self, either_database):
        return either_database

    def test_a_backup_taken_under_writes_is_consistent(self, service, caller, labelled, tmp_path, database_url):
        stop = threading.Event()

        def annotate():
            while not stop.is_set():
                caller.annotate(caller.task(len(caller.tasks) + 1, TEXT)["id"], LABELS)

        writer = threading.Thread(target=annotate)
        writer.start()
        result = glossator("backup", tmp_path / "backup.zip", database=database_url)
        stop.set()
        writer.join()
        assert result.exit_code == 0, result.output
        assert (tmp_path / "backup.zip").stat().st_mode & 0o077 == 0
        assert glossator("restore", tmp_path / "backup.zip", "--data-dir", tmp_path / "new").exit_code == 0
        with Service(Settings.load(tmp_path / "new", {})).store.session() as session:
            tasks, annotations = (session.scalar(select(func.count()).select_from(t)) for t in (Task, Annotation))
        assert annotations == tasks - 1 >= 1


def test_a_restored_installation_takes_the_same_credentials_and_trains_again(
    service, caller, labelled, tmp_path, either_database
):
    glossator("backup", tmp_path / "backup.zip")
    restore = ("restore", tmp_path / "backup.zip", "--data-dir", tmp_path / "new")
    assert glossator(*restore, database=either_database).exit_code == 0
    assert "already has projects" in glossator(*restore, database=either_database).output
    restored = Service(Settings.load(tmp_path / "new", {"DATABASE_URL": either_database}))
    caller.client.application.extensions["glossator"] = restored
    assert run_jobs(restored) == []
    assert caller.suggested(labelled) == caller.suggested(caller.add(TEXT)[0]) == LABELS
    assert "version 2: serving" in glossator("status", "--data-dir", tmp_path / "new", database=either_database).output


def test_an_empty_folder_is_not_backed_up_and_another_zip_is_not_restored(tmp_path):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as file:
        file.writestr("note.txt", "kept")
    assert "no project to back up" in glossator("backup", tmp_path / "other.zip").output
    assert "not a whole Glossator backup" in glossator("restore", tmp_path / "other.zip").output
    assert zipfile.ZipFile(tmp_path / "other.zip").read("note.txt") == b"kept"


def test_removing_a_project_leaves_none_of_its_text_and_all_of_another(service, client, labelled):
    other = Caller(client, number=2)
    other.add(DUTY)

    def holders():
        return [p for p in service.settings.data_dir.rglob("*") if p.is_file() and b"zanzibar" in p.read_bytes()]

    assert holders()
    assert glossator("remove", "--project", 1).exit_code == 1
    assert glossator("remove", "--project", 1, "--yes").exit_code == 0
    assert holders() == []
    assert [project.number for project in service.projects()] == [2]
    assert "1 tasks" in glossator("status").output


def test_metrics_count_requests_tasks_and_versions(service, client, labelled):
    assert create_app(service).test_client().get("/metrics").status_code == 401
    metrics = client.get("/metrics").text.splitlines()
    assert 'glossator_request_seconds_count{route="protocol.webhook",status="200"} 2.0' in metrics
    assert 'glossator_tasks{project="1",state="done"} 1.0' in metrics
    assert 'glossator_serving_version{project="1"} 1.0' in metrics
