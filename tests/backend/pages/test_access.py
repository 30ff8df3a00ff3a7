"""Signing in and the guard, against a small server that answers as Label Studio does."""

import re
import threading
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest
from flask import Flask, request
from sqlalchemy import update
from werkzeug.serving import make_server

from glossator.server.app import create_app
from glossator.service import Service
from glossator.settings import StudioAccess
from glossator.store.visit_tables import Visit
from tests.payloads import CREATED, Caller
from tests.visitors import JSON, csrf_of

LEGACY, PERSONAL = "0a1b2c3d4e5f6a7b8c9d", "header.payload.signature"
PAGE = "/projects/1/lateral"


@pytest.fixture
def studio(service, caller):
    caller.add("The wall was damp.")
    state = SimpleNamespace(tokens={LEGACY, PERSONAL}, projects={1: CREATED}, calls=0, down=False)
    app = Flask("studio")

    @app.route("/api/<path:route>", methods=["GET", "POST"])
    def answer(route):
        state.calls += 1
        if state.down:
            return {}, 502
        if route == "token/refresh/":
            return ({"access": "short"}, 200) if request.json["refresh"] in state.tokens else ({}, 401)
        if request.headers["Authorization"] not in ("Bearer short", *(f"Token {LEGACY}",) * (LEGACY in state.tokens)):
            return {}, 401
        if route == "projects/":
            page = int(request.args["page"])
            listed = [{"id": number, "created_at": at.isoformat()} for number, at in state.projects.items()]
            return {"results": listed[page - 1 : page], "next": page < len(listed)}
        return {"id": 5, "first_name": "<i>Clerk</i>", "email": "clerk@example.com"}

    server = make_server("127.0.0.1", 0, app)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    service.settings.save_studio_access(StudioAccess(f"http://127.0.0.1:{server.port}", "the-service-token"))
    yield state
    server.shutdown()


@pytest.fixture
def browser(service, studio):
    return create_app(service).test_client()


def sign_in(browser, token=LEGACY, address="/sign-in", **options):
    return browser.post(address, data={"token": token, "csrf": csrf_of(browser.get(address))}, **options)


def let_pass(service, seconds):
    with service.store.session() as session:
        session.execute(update(Visit).values(checked_at=time.time() - seconds, expires_at=Visit.expires_at - seconds))


def test_every_page_is_closed_without_a_sign_in_even_to_the_backends_credentials(client, studio):
    rules = [rule for rule in client.application.url_map.iter_rules() if rule.endpoint.startswith("pages.")]
    closed = [rule for rule in rules if not rule.rule.startswith("/sign-")]
    assert len(closed) > 10
    for rule in closed:
        address = re.sub("<.*?>", "1", re.sub(r"<any\((\w+).*?>", r"\1", rule.rule))
        for method in rule.methods - {"HEAD"}:
            assert client.open(address, method=method, headers=JSON).status_code == 401, address
    assert client.get("/static/lateral/main.js").status_code == 302


@pytest.mark.parametrize("token", [LEGACY, PERSONAL])
def test_either_token_signs_in_to_the_page_asked_for_and_is_kept_nowhere_readable(service, browser, token, caplog):
    caplog.set_level("DEBUG")
    response = sign_in(browser, f" {token}\n", browser.get(f"{PAGE}?task=1&at=4").location)
    assert response.location == f"{PAGE}?task=1&at=4"
    cookie = response.headers["Set-Cookie"]
    assert cookie.startswith("glossator_")
    assert "; HttpOnly; Path=/; SameSite=Lax" in cookie
    page = browser.get(response.location)
    assert "&lt;i&gt;Clerk&lt;/i&gt;" in page.text
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert page.headers["Cache-Control"] == "no-store"
    stored = b"".join(path.read_bytes() for path in service.settings.data_dir.rglob("*") if path.is_file())
    assert token not in cookie + page.text + caplog.text + stored.decode("latin-1")
    assert cookie.split(";")[0].split("=", 1)[1].encode() not in stored


def test_the_cookie_is_secure_behind_a_proxy_that_ends_tls(browser):
    assert "; Secure" in sign_in(browser, headers={"Origin": "https://pages.invalid"}).headers["Set-Cookie"]


@pytest.mark.parametrize("token", ["wrong", "a.b.c", "", "two words", "é"])
def test_a_bad_token_is_refused_with_a_reason(browser, token):
    response = sign_in(browser, token)
    assert response.status_code == 400
    assert "refused that token" in response.text or "not a Label Studio token" in response.text
    assert browser.get(PAGE).status_code == 302


@pytest.mark.parametrize(
    "target", ["//other.invalid", "https://other.invalid", "/%5Cother.invalid", "/%09/other.invalid"]
)
def test_signing_in_leads_to_no_other_site(browser, target):
    assert sign_in(browser, address=f"/sign-in?next={target}").location == "/"


def test_label_studio_is_asked_only_now_and_then_and_a_revoked_token_stops(service, studio, browser):
    sign_in(browser, PERSONAL)
    calls = studio.calls
    studio.tokens.clear()
    assert (browser.get(PAGE).status_code, studio.calls) == (200, calls)
    let_pass(service, 121)
    assert browser.get(PAGE).status_code == 302


def test_while_label_studio_is_down_pages_wait_and_the_sign_in_lasts(service, studio, browser):
    sign_in(browser)
    let_pass(service, 121)
    studio.down = True
    assert browser.get(PAGE).status_code == 503
    studio.down = False
    assert browser.get(PAGE).status_code == 200
    let_pass(service, 31 * 24 * 3600)
    assert browser.get(PAGE).status_code == 302


def test_a_token_does_not_follow_to_another_label_studio(service, studio, browser):
    sign_in(browser)
    calls = studio.calls
    service.settings.save_studio_access(StudioAccess(service.settings.studio_access().url + "/other", "token"))
    let_pass(service, 121)
    assert (browser.get(PAGE).status_code, studio.calls) == (302, calls)


def test_only_projects_that_the_token_opens_are_seen_and_a_reused_id_is_another_project(
    service, client, studio, browser
):
    Caller(client, number=2).add("Not theirs.")
    studio.projects[1] = CREATED + timedelta(days=1)
    sign_in(browser)
    assert "/projects/" not in browser.get("/").text
    assert [browser.get(f"/projects/{n}/lateral").status_code for n in (1, 2, 3, 2**70)] == [404] * 4
    studio.projects[2] = CREATED
    let_pass(service, 5)
    assert browser.get("/projects/2/lateral").status_code == 200


def test_a_second_process_knows_the_sign_in_and_the_sign_out(service, browser):
    name, key = sign_in(browser).headers["Set-Cookie"].split(";")[0].split("=", 1)
    second = create_app(Service(service.settings)).test_client()
    second.set_cookie(name, key)
    assert second.get(PAGE).status_code == 200
    assert browser.post("/sign-out", data={"csrf": csrf_of(second.get(PAGE))}).status_code == 303
    assert second.get(PAGE).status_code == 302


def test_a_post_needs_this_browsers_csrf_token_our_origin_and_a_small_body(service, browser):
    assert browser.post("/sign-in", data={"token": LEGACY}).status_code == 403
    before = csrf_of(browser.get("/sign-in"))
    sign_in(browser)
    csrf = csrf_of(browser.get("/"))
    assert browser.post("/sign-out", data={"csrf": before}).status_code == 403
    assert browser.post("/sign-out", data={"csrf": csrf}, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert browser.post("/sign-out", data={"csrf": csrf, "more": "x" * 2**20}).status_code == 413
    assert browser.get(PAGE).status_code == 200
