"""Opening the database, and its transactions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, create_engine, event, make_url, update
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.orm import Session

# Imported so that `Base.metadata` lists every table, for backups and for checking migrations.
from glossator.store import blind_tables, review_tables, visit_tables  # noqa: F401
from glossator.store.migrations import migrate
from glossator.store.tables import Project
from glossator_models.errors import GlossatorError, InputError

Item = TypeVar("Item")


class StoreError(GlossatorError):
    """The database cannot be reached or written."""


class UnknownProjectError(GlossatorError):
    """The store has no such project."""


def chunks(items: Sequence[Item], size: int = 500) -> Iterator[Sequence[Item]]:
    """Short enough for an `IN (...)` on any database."""
    return (items[start : start + size] for start in range(0, len(items), size))


def _configure_sqlite(connection: Any, _record: Any) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _create_engine(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise InputError("DATABASE_URL must look like postgresql://user:password@host/database.") from None
    options: dict[str, Any] = {"hide_parameters": True, "max_overflow": 40}
    if url.drivername == "sqlite":
        engine = create_engine(url, connect_args={"timeout": 60}, **options)
        event.listen(engine, "connect", _configure_sqlite)
        return engine
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError(f"DATABASE_URL names {url.drivername}; Glossator runs on SQLite or PostgreSQL.")
    try:
        return create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, **options)
    except ImportError:
        raise InputError("PostgreSQL needs its driver: install Glossator with its `postgres` extra.") from None


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        raise StoreError(f"The store cannot be used: {str(error.orig).splitlines()[0]}") from error


class Store:
    def __init__(self, url: str, data_dir: Path) -> None:
        self.engine = _create_engine(url)
        with _explained():
            migrate(self.engine, data_dir)

    @contextmanager
    def session(self) -> Iterator[Session]:
        """Commits at the end. Rows stay readable afterwards."""
        with _explained(), Session(self.engine, expire_on_commit=False) as session, session.begin():
            yield session

    @contextmanager
    def writing(self, project_id: int) -> Iterator[tuple[Session, Project]]:
        """A session that holds the project's lock, so that its revisions commit in order. Keep it short."""
        with self.session() as session:
            lock = update(Project).where(Project.id == project_id).values(revision=Project.revision)
            project = session.scalar(lock.returning(Project))
            if project is None:
                raise UnknownProjectError("The project has been removed from Glossator.")
            yield session, project

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """For reading many tables as they were at one moment, while others write."""
        with _explained(), self.engine.connect() as connection:
            sqlite = self.engine.dialect.name == "sqlite"
            connection.exec_driver_sql("BEGIN" if sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    def erase_deleted(self) -> None:
        """SQLite zeroes deleted rows, but its log holds their text until this. PostgreSQL has its own vacuum."""
        if self.engine.dialect.name == "sqlite":
            with _explained(), self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()
