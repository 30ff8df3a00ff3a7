"""Signing in with one's own Label Studio token. We keep no accounts: Label Studio says who a person is."""

import time
from contextlib import closing
from hashlib import sha256

from cryptography.fernet import Fernet
from sqlalchemy import delete, update

from glossator.service import NoTokenError, Service
from glossator.settings import StudioAccess
from glossator.store.facts import PEOPLE, get_fact, set_fact
from glossator.store.visit_tables import Visit
from glossator.studio.client import Person, Studio
from glossator.studio.membership import open_projects
from glossator.studio.transport import StudioError
from glossator_models.errors import InputError

VISIT_SECONDS = 30 * 24 * 3600
RECHECK_SECONDS = 120
"""A revoked token, or a withdrawn project, works for this long at most."""


class RefusedTokenError(InputError):
    """Label Studio does not accept a person's token."""


def new_key() -> str:
    return Fernet.generate_key().decode()


def _visit_id(key: str) -> str:
    return sha256(key.encode()).hexdigest()


def studio_url(service: Service) -> str | None:
    """The configured Label Studio, the only place where a token goes."""
    access = service.settings.studio_access()
    return access.url if access else service.settings.studio_url


def _token(visit: Visit, key: str) -> str:
    return Fernet(key).decrypt(visit.sealed).decode()


def their_studio(visit: Visit, key: str) -> Studio:
    """Label Studio's API as this person. Close it after use."""
    return Studio(StudioAccess(visit.studio_url, _token(visit, key)))


def _ask_studio(url: str, token: str) -> tuple[Person, list[list[int]]]:
    try:
        with closing(Studio(StudioAccess(url, token))) as studio:
            return studio.me(), open_projects(studio)
    except StudioError as error:
        if error.status not in (400, 401, 403):
            raise
    raise RefusedTokenError(
        "Label Studio refused that token. It may have been revoked, or be a legacy token while those are off."
    )


def begin_visit(service: Service, token: str) -> str:
    """The key for the browser to keep."""
    if (url := studio_url(service)) is None:
        raise NoTokenError(
            "Glossator does not know its Label Studio. Run `glossator connect`, or set LABEL_STUDIO_URL."
        )
    person, projects = _ask_studio(url, token)
    key, now = new_key(), time.time()
    visit = Visit(id=_visit_id(key), sealed=Fernet(key).encrypt(token.encode()).decode(), studio_url=url)
    visit.user, visit.name, visit.projects = person.id, person.name, projects
    visit.checked_at, visit.expires_at = now, now + VISIT_SECONDS
    with service.store.session() as session:
        session.execute(delete(Visit).where(Visit.expires_at < now))
        session.add(visit)
        set_fact(session, PEOPLE, {**(get_fact(session, PEOPLE) or {}), str(person.id): person.name})
    return key


def find_visit(service: Service, key: str, checked_within: float = RECHECK_SECONDS) -> Visit | None:
    """None if the key is unknown, the visit has expired, or Label Studio no longer accepts its token."""
    with service.store.session() as session:
        visit = session.get(Visit, _visit_id(key))
    now = time.time()
    if visit is None or visit.expires_at < now:
        return None
    if now - visit.checked_at < checked_within:
        return visit
    try:
        if visit.studio_url != studio_url(service):
            raise RefusedTokenError("The token belongs to another Label Studio.")
        person, visit.projects = _ask_studio(visit.studio_url, _token(visit, key))
    except RefusedTokenError:
        end_visit(service, key)
        return None
    with service.store.session() as session:
        checked = {"user": person.id, "name": person.name, "projects": visit.projects, "checked_at": now}
        session.execute(update(Visit).filter_by(id=visit.id).values(**checked))
    return visit


def end_visit(service: Service, key: str) -> None:
    with service.store.session() as session:
        session.execute(delete(Visit).filter_by(id=_visit_id(key)))
