from click.testing import CliRunner
from sqlalchemy import select, update

from glossator.commands import main
from glossator.settings import StudioAccess
from glossator.store.tables import Job
from glossator_models.errors import InputError


def test_connecting_again_keeps_the_address_that_the_project_calls(service, caller, monkeypatch):
    def connect(service, studio, backend_url, **others):
        raise InputError(f"Wiring {backend_url}")

    monkeypatch.setattr("glossator.connecting.connect", connect)
    monkeypatch.setattr("glossator.studio.client.Studio.me", lambda studio: None)
    command = ["connect", "--url", "http://studio.invalid", "--token", "secret", "--project", "1"]
    caller.add("The roof leaked.")
    assert "Wiring http://127.0.0.1:9090" in CliRunner().invoke(main, command).output
    with service.store.writing(service.find_project(1).id) as (_, project):
        project.backend_url = "http://glossator.invalid:9191"
    assert "Wiring http://glossator.invalid:9191" in CliRunner().invoke(main, command).output


def test_the_url_and_token_are_saved_only_once_the_project_is_connected(service, caller, monkeypatch):
    working = StudioAccess("http://studio.invalid", "working")
    service.settings.save_studio_access(working)
    caller.add("The roof leaked.")
    with service.store.session() as session:
        session.execute(update(Job).values(due_at=None))
    monkeypatch.setattr("glossator.studio.client.Studio.me", lambda studio: None)
    monkeypatch.setattr("glossator.studio.client.Studio.project", lambda studio, number: None)
    command = ["connect", "--url", "http://other.invalid", "--token", "other", "--project", "1"]

    assert "has no project 1" in CliRunner().invoke(main, command).output
    assert service.settings.studio_access() == working

    monkeypatch.setattr("glossator.connecting.connect", lambda *arguments, **options: service.find_project(1))
    assert CliRunner().invoke(main, command).exit_code == 0
    assert service.settings.studio_access() == StudioAccess("http://other.invalid", "other")
    with service.store.session() as session:
        assert set(session.scalars(select(Job.kind).where(Job.due_at.is_not(None)))) == {"sync", "review"}
