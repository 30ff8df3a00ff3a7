"""Backing up a running installation, and restoring it on SQLite or PostgreSQL.

A backup is a zip of the store, as one SQLite file, and the generated credentials that Label Studio knows us by.
Indexes and models are derived, and are built again after a restore.
"""

import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, func, select, update

from glossator.service import Service
from glossator.settings import ACCESS_FILE, SECRETS_FILE
from glossator.store.changes import ask_for_training, labels_changed, owe_indexing
from glossator.store.database import Store
from glossator.store.projects import all_projects
from glossator.store.tables import Base, Job, Version
from glossator.store.versions import State
from glossator_models.errors import InputError
from glossator_models.progress import Progress

_STORE = "store.sqlite3"


def back_up(service: Service, target: Path, progress: Progress) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    if not _has_projects(service):
        # A backup of the wrong folder would replace a good one.
        raise InputError(f"There is no project to back up in {service.settings.data_dir}. Check --data-dir.")
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        folder = Path(scratch)
        with closing(_store_in(folder)) as backup:
            _copy(service.store, backup, progress)
        archive = folder / "backup.zip"
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
            for path in (folder / _STORE, *(service.settings.data_dir / name for name in (SECRETS_FILE, ACCESS_FILE))):
                if path.exists():
                    file.write(path, path.name)
        archive.chmod(0o600)
        archive.replace(target)


def restore(service: Service, source: Path, progress: Progress) -> None:
    """Only into an empty store, so that nothing is overwritten."""
    if _has_projects(service):
        raise InputError("This installation already has projects. Restore into an empty data folder and database.")
    with tempfile.TemporaryDirectory(dir=service.settings.data_dir) as scratch:
        folder = Path(scratch)
        try:
            with zipfile.ZipFile(source) as file:
                file.extractall(folder, {_STORE, SECRETS_FILE} | {ACCESS_FILE} & set(file.namelist()))
        except (zipfile.BadZipFile, KeyError) as error:
            raise InputError(f"{source} is not a whole Glossator backup.") from error
        # Opening it migrates a backup made by an earlier release.
        with closing(_store_in(folder)) as backup:
            _owe_rebuilding(backup)
            for path in folder.glob("*.json"):
                path.chmod(0o600)
                path.replace(service.settings.data_dir / path.name)
            _copy(backup, service.store, progress)


def _store_in(folder: Path) -> Store:
    return Store(f"sqlite:///{folder / _STORE}", folder)


def _has_projects(service: Service) -> bool:
    with service.store.session() as session:
        return bool(all_projects(session))


def _owe_rebuilding(store: Store) -> None:
    with store.session() as session:
        kept = Version.state.in_((State.SERVING, State.EARLIER))
        session.execute(update(Version).where(kept).values(state=State.REMOVED, reason="Backups hold no models."))
        session.execute(update(Job).where(Job.lease_until.is_not(None)).values(lease_until=0))
        for project in all_projects(session):
            labels_changed(session, project)
            owe_indexing(session, project)
            if session.scalar(select(Version.number).filter_by(project_id=project.id).limit(1)):
                ask_for_training(session, project)


def _copy(source: Store, target: Store, progress: Progress) -> None:
    """Every table, as it was at one moment."""
    tables = Base.metadata.sorted_tables
    with source.snapshot() as reading, target.session() as session:
        writing = session.connection()
        for table in reversed(tables):
            writing.execute(table.delete())
        for done, table in enumerate(tables):
            progress("copying tables", done, len(tables))
            rows = reading.execute(select(table).order_by(*table.primary_key).execution_options(yield_per=200))
            for batch in rows.mappings().partitions():
                writing.execute(table.insert(), [dict(row) for row in batch])
        _advance_sequences(writing)


def _advance_sequences(connection: Connection) -> None:
    """PostgreSQL does not notice ids that were given to it."""
    for table in Base.metadata.sorted_tables if connection.dialect.name == "postgresql" else ():
        if (column := table.autoincrement_column) is not None:
            connection.execute(
                select(func.setval(func.pg_get_serial_sequence(table.name, column.name), func.max(column)))
            )
