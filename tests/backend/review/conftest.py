import pytest

from tests.backend.review.desk import DOCUMENTS, Desk


@pytest.fixture
def empty_desk(service, caller, monkeypatch):
    return Desk(service, caller, monkeypatch)


@pytest.fixture
def desk(empty_desk):
    """Four documents share one rule, and each has its own near copy of a finding and a sentence like no other."""
    empty_desk.connect()
    empty_desk.caller.add(*DOCUMENTS)
    empty_desk.work()
    return empty_desk


@pytest.fixture
def database_url(request):
    """SQLite, and PostgreSQL too for the tests marked `on_both_databases`, which between them run every query."""
    return request.getfixturevalue("either_database") if "either_database" in request.fixturenames else ""
