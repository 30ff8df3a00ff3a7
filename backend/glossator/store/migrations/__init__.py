"""Bringing a database to the store's current format, with Alembic. Each revision's id is a format number."""

from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, Engine, inspect, text

from glossator_models.errors import InputError

FORMAT = 1


def _format_of(connection: Connection) -> int:
    if not inspect(connection).has_table("alembic_version"):
        return 0
    return int(connection.scalar(text("SELECT version_num FROM alembic_version")) or 0)


def migrate(engine: Engine, data_dir: Path) -> None:
    """In one transaction, so that a kill leaves the earlier format whole."""
    with FileLock(data_dir / "migration.lock"), engine.begin() as connection:
        found = _format_of(connection)
        if found > FORMAT:
            raise InputError(f"The store is in format {found}, from a later release; this one reads up to {FORMAT}.")
        if found == FORMAT:
            return
        # Imported only now, because every command and worker opens the store.
        from alembic.command import upgrade
        from alembic.config import Config

        if engine.dialect.name == "sqlite":
            # Its driver would otherwise commit each change of schema by itself.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "glossator.store:migrations")
        upgrade(config, str(FORMAT))
