from click.testing import CliRunner

from glossator.commands import main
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
