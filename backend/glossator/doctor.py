"""Testing both directions between Glossator and Label Studio, and naming the fix for each fault."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import httpx

from glossator.review.companion import companion_of
from glossator.service import Service
from glossator.status import project_status, service_problems
from glossator.store.projects import record_project
from glossator.store.tables import Project
from glossator.studio.client import Studio
from glossator.studio.transport import StudioError
from glossator.wiring import ADDRESS_SWITCHES, our_backend, our_webhook

_EVENT_SECONDS = 5


@dataclass(frozen=True)
class Finding:
    """`ok` is None for advice, which is no fault."""

    ok: bool | None
    message: str


def examine(service: Service, projects: list[Project], backend_url: str) -> Iterator[Finding]:
    yield _server(service, backend_url)
    studio = service.studio()
    if studio is None:
        yield from _without_token(service)
    else:
        try:
            yield Finding(True, f"Label Studio at {studio.url} accepts the token of {studio.me().email}.")
        except StudioError as error:
            yield Finding(False, str(error))
            studio = None
    if not projects:
        yield Finding(False, f"No project is connected. Run `glossator connect`. If that gives 403: {ADDRESS_SWITCHES}")
    for project in projects:
        for finding in _project(service, studio, project):
            yield Finding(finding.ok, f"Project {project.number}: {finding.message}")
    with service.store.session() as session:
        problems = service_problems(session)
    yield from (Finding(False, problem) for problem in problems)


def _server(service: Service, url: str) -> Finding:
    try:
        headers = {"Authorization": service.settings.authorization}
        status = httpx.get(f"{url}/versions", headers=headers, trust_env=False).status_code
    except (httpx.HTTPError, httpx.InvalidURL):
        return Finding(False, f"Nothing answers at {url}. Start `glossator serve`, or give its --backend-url.")
    if status == 401:
        fix = "Run this with the server's --data-dir, and its BASIC_AUTH_USER and BASIC_AUTH_PASS if it has them."
        return Finding(False, f"The server at {url} has other credentials. {fix}")
    return Finding(status == 200, f"The server at {url} answers{'' if status == 200 else f' {status}'}.")


def _without_token(service: Service) -> Iterator[Finding]:
    yield Finding(
        None,
        "There is no API token, so Glossator learns from events alone: it cannot repair missed events or replace "
        "outdated predictions. The token that Label Studio sends to /setup is a legacy one, off by default, and is "
        "not used. Give a personal access token to `glossator connect`, or set LABEL_STUDIO_URL and "
        "LABEL_STUDIO_API_KEY.",
    )
    yield Finding(
        None,
        f"To add the backend by hand (Settings > Model), choose Basic Authentication with the user "
        f"{service.settings.username} and the password {service.settings.password}. Label Studio sends no "
        "credentials with events, so under Settings > Webhooks edit the one ending in /webhook and add this header:\n"
        f"    Authorization: {service.settings.authorization}",
    )
    yield Finding(None, f"If adding the backend gave 403, or made no webhook: {ADDRESS_SWITCHES}")


def _project(service: Service, studio: Studio | None, project: Project) -> Iterator[Finding]:
    if studio:
        try:
            yield from _wiring(service, studio, project)
            yield from _review_tasks(service, studio, project)
        except StudioError as error:
            yield Finding(False, str(error))
    elif project.event_at:
        yield Finding(True, "Its events have arrived with credentials.")
    with service.store.session() as session:
        status = project_status(session, service.project(project.id))
    yield from (Finding(False, problem) for problem in status.problems)
    yield from (
        Finding(False, f"The job {job.kind} fails: {job.detail}") for job in status.jobs if job.state == "failing"
    )


def _wiring(service: Service, studio: Studio, known: Project) -> Iterator[Finding]:
    record = studio.project(known.number)
    if record is None or record.created != known.created:
        yield Finding(False, f"Label Studio at {studio.url} does not have it.")
        return
    project = record_project(service.store, record)
    backends = studio.backends(project.number)
    reconnect = _reconnect(project)
    backend = our_backend(service, project, backends)
    if backend is None and backends and project.backend_url:
        yield Finding(None, f"Label Studio asks the backend {backends[0].title!r}, which has to forward to Glossator.")
        yield _events(service, studio, project, project.backend_url, reconnect.replace("`.", " --no-backend`."))
        return
    if backend is None:
        yield Finding(False, f"Glossator is not among its backends. {reconnect} If that gives 403: {ADDRESS_SWITCHES}")
        return
    if backend != backends[0]:
        yield Finding(False, f"Label Studio asks only its first backend, {backends[0].title!r}. Remove that one.")
    if backend.connected:
        yield Finding(True, f"Label Studio reaches the backend at {backend.url}.")
    else:
        yield Finding(False, f"Label Studio cannot use the backend at {backend.url}. {backend.error} {reconnect}")
    if record.model_version != backend.title:
        chosen = record.model_version or "nothing"
        yield Finding(False, f"It pre-labels from {chosen!r}, so the label stream never asks Glossator. {reconnect}")
    yield _events(service, studio, project, backend.url, reconnect)


def _reconnect(project: Project) -> str:
    return f"Run `glossator connect --project {project.number}`."


def _review_tasks(service: Service, studio: Studio, project: Project) -> Iterator[Finding]:
    with service.store.session() as session:
        companion = companion_of(session, project)
    if companion is None:
        return
    if service.studio_for(companion) is None:
        finding = Finding(False, f"Label Studio no longer has it. {_reconnect(project)}")
    else:
        finding = _events(service, studio, companion, companion.backend_url or "", _reconnect(project))
    yield Finding(finding.ok, f"Its review project, {companion.number}: {finding.message}")


def _events(service: Service, studio: Studio, project: Project, backend_url: str, reconnect: str) -> Finding:
    hook = our_webhook(studio, project.number, backend_url)
    if hook is None and project.parent_id:
        return Finding(False, f"It has no webhook. {reconnect}")
    if hook is None:
        return Finding(
            False, f"It has a backend but no webhook, as when one address switch is missing. {ADDRESS_SWITCHES}"
        )
    given = {name.lower(): value for name, value in hook.headers.items()}.get("authorization")
    if given != service.settings.authorization:
        fault = (
            "with other credentials, as after a change of BASIC_AUTH_PASS"
            if given
            else "without Glossator's credentials"
        )
        return Finding(False, f"Its events come {fault}, and are refused. {reconnect}")
    if not hook.sends_everything:
        return Finding(False, f"Its webhook is switched off, or does not send every event whole. {reconnect}")
    sent = time.time()
    studio.update_project(project.number)
    while time.time() < sent + _EVENT_SECONDS:
        if (service.project(project.id).event_at or 0) >= sent:
            return Finding(True, "A test event arrived.")
        time.sleep(0.1)
    return Finding(False, f"A test event did not arrive at {hook.url}. If the server is up: {ADDRESS_SWITCHES}")
