"""Stores of every released format open whole, and the migrations give the tables that the code expects."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from glossator.labelling.marks import marked_tasks
from glossator.service import Service
from glossator.settings import Settings
from glossator.store.migrations import FORMAT
from glossator.store.tables import Base, Task
from glossator_models.errors import InputError


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_store_of_each_format_opens_with_its_labels(tmp_path, number):
    with closing(sqlite3.connect(tmp_path / "store.sqlite3")) as database:
        database.executescript(Path(__file__).with_name(f"format_{number}.sql").read_text(encoding="utf-8"))
    service = Service(Settings.load(tmp_path, {}))
    project = service.find_project(1)
    with service.store.session() as session:
        tasks = marked_tasks(session, project, session.scalars(select(Task.id)).all())
        marks = [
            (one.task.number, mark.quote, mark.label, mark.author, mark.origin) for one in tasks for mark in one.marks
        ]
    assert (project.title, project.options.precision) == ("Appeals", 0.9)
    assert marks == [
        (1, "The roof leaked.", "Evidence", 1, "manual"),
        (1, "本院予以支持。", "Finding", 1, "suggestion"),
        (2, "The roof leaked.", "Evidence", 2, "lateral"),
    ]


def test_the_migrations_make_the_tables_that_the_code_declares(tmp_path, either_database):
    service = Service(Settings.load(tmp_path, {"DATABASE_URL": either_database}))
    with service.store.snapshot() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_store_from_a_later_release_is_refused(service):
    with service.store.session() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '999'"))
    with pytest.raises(InputError, match="format 999, from a later release"):
        Service(service.settings)
