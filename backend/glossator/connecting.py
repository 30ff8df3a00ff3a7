"""Setting up a Label Studio project so that it works: config, backend, webhook and model version."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from glossator.options import ProjectOptions
from glossator.records import ProjectRecord
from glossator.review.companion import ensure_companion, note_gone
from glossator.service import Service
from glossator.settings import StudioAccess
from glossator.store.jobs import owe
from glossator.store.projects import all_projects, record_project, set_options
from glossator.store.tables import DEFAULT_VERSION, Project
from glossator.studio.client import Studio
from glossator.studio.layout import Kind, read_layout
from glossator.studio.templates import with_tools
from glossator.studio.transport import StudioError
from glossator.wiring import ADDRESS_SWITCHES, ensure_webhook, our_backend
from glossator_models.errors import GlossatorError, InputError


def connect(
    service: Service,
    studio: Studio,
    *,
    backend_url: str,
    number: int | None = None,
    config: str | None = None,
    title: str = "Glossator",
    options: Mapping[str, Any] | None = None,
    backend: bool = True,
    keep_config: bool = False,
) -> Project:
    """Connect the project `number`, or a new one. Safe to repeat; a failure leaves no new project behind.

    Without `backend`, only events are sent to us, for a project whose own backend forwards to ours.
    """
    ProjectOptions().changed(options or {})
    wire = partial(_wire, service, studio, backend_url=backend_url.rstrip("/"), options=options or {}, backend=backend)
    if number is not None:
        project = wire(_existing(studio, number, config))
        return project if keep_config else _add_tools(service, studio, project)
    if config is None:
        raise InputError("Give --labels for a new project, or --project for one that exists.")
    record = studio.create_project(title, config)
    try:
        project = wire(record)
        return project if keep_config else _add_tools(service, studio, project)
    except GlossatorError:
        studio.delete_project(record.id)
        with service.store.writing(record_project(service.store, record).id) as (session, project):
            session.delete(project)
        raise


def keep_access(service: Service, access: StudioAccess, project: Project) -> None:
    """Save what connected `project`, and owe again the jobs that may have run meanwhile without it."""
    service.settings.save_studio_access(access)
    with service.store.session() as session:
        family = [known for known in all_projects(session) if project.id in (known.id, known.parent_id)]
    for known in family:
        with service.store.writing(known.id) as (session, _):
            owe(session, known.id, "sync")
            owe(session, known.id, "review")


def renew_credentials(service: Service, studio: Studio, project: Project) -> None:
    """Give the project's backend and webhook our present credentials, if this Label Studio has the project."""
    record = studio.project(project.number)
    if record is None or record.created != project.created or project.backend_url is None:
        return
    try:
        backend = our_backend(service, project, studio.backends(project.number))
        # Label Studio never shows the password, but listing the backend has just tried it.
        if backend and not backend.connected:
            studio.save_backend(backend.id, project.number, backend.url, backend.title, _login(service))
        ensure_webhook(service, studio, project.number, project.backend_url)
    except StudioError as error:
        raise _explain(error, project.backend_url) from error


def _login(service: Service) -> tuple[str, str]:
    return service.settings.username, service.settings.password


def _existing(studio: Studio, number: int, config: str | None) -> ProjectRecord:
    record = studio.project(number)
    if record is None:
        raise InputError(f"Label Studio at {studio.url} has no project {number} that this token can open.")
    layout = read_layout(record.config)
    if config is None and layout.problem:
        raise InputError(f"Project {number}: {layout.problem} If it has no config yet, give --labels.")
    if config is None:
        return record
    wanted = read_layout(config)
    if "toname" not in record.config.lower():
        return studio.update_project(number, label_config=config)
    if (wanted.kind, wanted.names) != (layout.kind, layout.names):
        raise InputError(
            f"Project {number} has its own labelling config, which Glossator does not overwrite. "
            "Leave out --labels and --template, and change labels in Label Studio's settings."
        )
    return record


def _wire(
    service: Service, studio: Studio, record: ProjectRecord, backend_url: str, options: Mapping[str, Any], backend: bool
) -> Project:
    known = record_project(service.store, record)
    if known.layout.kind is Kind.REVIEW:
        raise InputError(f"{known.name} holds review tasks. Connect the project that they are for.")
    backends = studio.backends(record.id) if backend else []
    ours = next((one for one in backends if one.url == backend_url), None) or our_backend(service, known, backends)
    if backends and backends[0] != ours:
        raise InputError(
            f"Project {record.id} already has the backend {backends[0].title!r}, and Label Studio asks only the "
            "first. Remove it under Settings > Model, or have it forward to Glossator and give --no-backend."
        )
    title = (ours and ours.title) or DEFAULT_VERSION
    set_options(service.store, known.id, options)
    try:
        # First, because Label Studio tries the address, and a wrong one must not move a webhook that works.
        if backend:
            studio.save_backend(ours.id if ours else None, record.id, backend_url, title, _login(service))
        ensure_webhook(service, studio, record.id, backend_url, moved_from=known.backend_url)
        if backend:
            # Predictions imported before connecting would otherwise keep the stream from asking us.
            record = studio.update_project(record.id, model_version=title, show_collab_predictions=True)
    except StudioError as error:
        raise _explain(error, backend_url) from error
    with service.store.writing(known.id) as (session, project):
        project.backend_url, project.model_version = backend_url, title
        note_gone(session, project, False)
        owe(session, project.id, "sync")
    ensure_companion(service, studio, project, backend_url)
    return record_project(service.store, record)


def _add_tools(service: Service, studio: Studio, project: Project) -> Project:
    config = with_tools(project.config, project.pages_url or "", project.number)
    if config == project.config:
        return project
    return record_project(service.store, studio.update_project(project.number, label_config=config))


def _explain(error: StudioError, backend_url: str) -> GlossatorError:
    if error.status == 403:
        return StudioError(ADDRESS_SWITCHES, error.status)
    if "authentication parameters" in str(error) or "401" in str(error).replace(backend_url, ""):
        return InputError(
            f"The Glossator at {backend_url} has other credentials. Run this command with the server's "
            "--data-dir, and its BASIC_AUTH_USER and BASIC_AUTH_PASS if it has them."
        )
    if "health check failed" in str(error):
        return InputError(
            f"Label Studio cannot reach Glossator at {backend_url}. Start `glossator serve`, or give as "
            "--backend-url the address that Label Studio should use (in a container, localhost is the container)."
        )
    return error
