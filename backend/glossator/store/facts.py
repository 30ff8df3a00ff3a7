"""What is known about the installation as a whole: people's names and a few signs of trouble."""

from typing import Any

from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from glossator.store.tables import Fact

PEOPLE = "people"
"""Each Label Studio user's name, by id."""

REFUSED_EVENT = "refused event"
"""When an event last came without credentials."""

QUEUE_PROBLEM = "queue problem"
"""Why jobs cannot be handed to workers just now."""


def get_fact(session: Session, name: str) -> Any:
    fact = session.get(Fact, name)
    return fact.value if fact else None


def set_fact(session: Session, name: str, value: Any) -> None:
    dialect = sqlite if session.get_bind().dialect.name == "sqlite" else postgresql
    statement = dialect.insert(Fact).values(name=name, value=value)
    session.execute(statement.on_conflict_do_update(index_elements=["name"], set_={"value": statement.excluded.value}))


class People:
    """Names for the user ids on labels."""

    def __init__(self, session: Session) -> None:
        self._names: dict[str, str] = get_fact(session, PEOPLE) or {}

    def name(self, user: int | None) -> str:
        return "unknown" if user is None else self._names.get(str(user), f"user {user}")
