"""The client against small local servers that misbehave as Label Studio, or a proxy before it, might."""

import json
import threading

import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from glossator.settings import Settings, StudioAccess
from glossator.studio.transport import StudioError, Transport
from glossator_models.errors import InputError


@pytest.fixture
def serve():
    servers = []

    def start(answer):
        seen = []

        @Request.application
        def application(request):
            seen.append((request.path, request.headers.get("Authorization")))
            return answer(request)

        servers.append(make_server("127.0.0.1", 0, application))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].port}", seen

    yield start
    for server in servers:
        server.shutdown()


def test_a_redirect_is_not_followed_with_the_token(serve):
    elsewhere, seen_elsewhere = serve(lambda request: Response("{}"))
    url, _ = serve(lambda request: Response(status=302, headers={"Location": f"{elsewhere}/x"}))
    with pytest.raises(StudioError, match="redirects elsewhere"):
        Transport(StudioAccess(url, "secret")).fetch_text("/data/upload/1/a.txt")
    assert seen_elsewhere == []


def test_only_files_of_the_configured_label_studio_are_fetched(serve):
    elsewhere, seen_elsewhere = serve(lambda request: Response("other"))
    url, seen = serve(lambda request: Response("\ufeffOne.\r\nTwo.".encode()))
    transport = Transport(StudioAccess(url, "secret"))
    assert transport.fetch_text(f"{url}/data/local-files/?d=docs/a.txt") == "One.\r\nTwo."
    for address in (
        f"{elsewhere}/data/upload/1/a.txt",
        f"{elsewhere.removeprefix('http:')}/data/upload/1/a.txt",
        "/data/upload/../../api/current-user/token",
        "/data/upload/%2e%2e/%2e%2e/api/current-user/token",
        "/api/current-user/token",
        "/data/upload/1/a\tb.txt",
    ):
        with pytest.raises(InputError, match="not a file of the Label Studio"):
            transport.fetch_text(address)
    assert (seen, seen_elsewhere) == ([("/data/local-files/", "Token secret")], [])


def test_an_access_token_that_expires_early_is_renewed(serve):
    issued = []

    def answer(request):
        if request.path == "/api/token/refresh/":
            issued.append(f"access{len(issued)}")
            return Response(f'{{"access": "{issued[-1]}"}}')
        return Response("[1]") if request.headers["Authorization"] == "Bearer access1" else Response(status=401)

    transport = Transport(StudioAccess(serve(answer)[0], "a.b.c"))
    assert [transport.call("GET", "/api/users/") for _ in range(2)] == [[1], [1]]
    assert issued == ["access0", "access1"]


def test_a_saved_token_is_not_paired_with_another_address(tmp_path):
    Settings.load(tmp_path, {}).save_studio_access(StudioAccess("http://127.0.0.1:1", "secret"))
    assert Settings.load(tmp_path, {}).studio_access().token == "secret"
    assert Settings.load(tmp_path, {"LABEL_STUDIO_URL": "http://127.0.0.1:2"}).studio_access() is None
    assert {path.stat().st_mode & 0o077 for path in tmp_path.glob("*.json")} == {0}


def test_a_refusal_gives_its_reason_without_the_text_that_label_studio_quotes(serve):
    errors = {"non_field_errors": ["Error at item 0: key is expected :: {'data': {'seed': 'The roof leaked.'}}"]}
    url, _ = serve(
        lambda request: Response(json.dumps({"validation_errors": errors}), 400, mimetype="application/json")
    )
    with pytest.raises(StudioError, match="key is expected") as refusal:
        Transport(StudioAccess(url, "secret")).call("POST", "/api/projects/1/import", [])
    assert "roof" not in str(refusal.value)


def test_a_mistyped_address_is_named_without_a_traceback(serve):
    with pytest.raises(InputError, match="URL must look like"):
        Transport(StudioAccess("http://127.0.0.1:8o8o", "secret"))
    url, _ = serve(lambda request: Response("<html>"))
    with pytest.raises(StudioError, match="does not answer like Label Studio"):
        Transport(StudioAccess(url, "a.b.c")).call("GET", "/api/users/")


def test_a_password_that_label_studio_would_encode_otherwise_is_refused(tmp_path):
    with pytest.raises(InputError, match="BASIC_AUTH_PASS must be ASCII"):
        Settings.load(tmp_path, {"BASIC_AUTH_PASS": "pässword"})
