"""The backend and the webhook that Label Studio keeps for a project, and their credentials."""

from collections.abc import Sequence

from glossator.service import Service
from glossator.settings import DEFAULT_PORT
from glossator.store.tables import DEFAULT_VERSION, Project
from glossator.studio.client import Backend, Studio, Webhook

ADDRESS_SWITCHES = (
    "Label Studio blocks local and private addresses by default. Restart it with both ML_BLOCK_LOCAL_IP=false "
    "and SSRF_PROTECTION_ENABLED=false (one is not enough), then run `glossator connect` again."
)


def known_address(service: Service, number: int | None) -> str:
    """Ours, as the project `number` calls it, or else any project, or else a local Label Studio."""
    projects = sorted(service.projects(), key=lambda project: project.number != number)
    return next(
        (project.backend_url for project in projects if project.backend_url), f"http://127.0.0.1:{DEFAULT_PORT}"
    )


def our_backend(service: Service, project: Project, backends: Sequence[Backend]) -> Backend | None:
    """Known by its address or, if added by hand, by our user name and the version that our `/setup` gave it."""
    for backend in backends:
        answered = backend.model_version in (project.model_version, DEFAULT_VERSION)
        if backend.url == project.backend_url or (answered and backend.username == service.settings.username):
            return backend
    return None


def our_webhook(studio: Studio, number: int, backend_url: str) -> Webhook | None:
    return next((hook for hook in studio.webhooks(number) if hook.url == f"{backend_url}/webhook"), None)


def ensure_webhook(
    service: Service, studio: Studio, number: int, backend_url: str, moved_from: str | None = None
) -> None:
    """Label Studio sends no credentials with events unless they are among the webhook's headers."""
    hook = our_webhook(studio, number, backend_url)
    if hook is None and moved_from:
        hook = our_webhook(studio, number, moved_from)
    others = {name: value for name, value in (hook.headers if hook else {}).items() if name.lower() != "authorization"}
    headers = {**others, "Authorization": service.settings.authorization}
    url = f"{backend_url}/webhook"
    if hook is None or (hook.url, hook.headers, hook.sends_everything) != (url, headers, True):
        studio.save_webhook(hook.id if hook else None, number, url, headers)


def adopt_backend(service: Service, studio: Studio, known: Project) -> Project:
    """Finish setting up the project's backend, if it is ours: its webhook, and its title as our version."""
    backend = our_backend(service, known, studio.backends(known.number))
    if backend is None:
        return known
    ensure_webhook(service, studio, known.number, backend.url)
    with service.store.writing(known.id) as (_, project):
        project.backend_url, project.model_version = backend.url, backend.title or DEFAULT_VERSION
    return project
