import pytest

from tests.backend.review.desk import DOCUMENTS, Desk


@pytest.fixture
def database_url(either_database):
    return either_database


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
