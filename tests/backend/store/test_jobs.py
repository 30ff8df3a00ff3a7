"""Owing, claiming and finishing work."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from glossator.records import ProjectRecord
from glossator.store import jobs
from glossator.store.projects import record_project
from glossator.store.tables import Job


@pytest.fixture
def database_url(either_database):
    return either_database


@pytest.fixture
def owe(service):
    project = record_project(service.store, ProjectRecord(1, 1, ""))

    def owe(**options):
        with service.store.writing(project.id) as (session, _):
            jobs.owe(session, project.id, "learn", **options)

    return owe


@pytest.fixture
def call(service):
    def call(function, *arguments):
        with service.store.session() as session:
            return function(session, *arguments)

    return call


def test_a_burst_makes_one_run_and_an_event_during_it_one_more(owe, call):
    for _ in range(3):
        owe()
    job = call(jobs.claim, ["learn"])
    owe()
    assert call(jobs.claim, ["learn"]) is None
    call(jobs.finish, job, 0)
    call(jobs.finish, call(jobs.claim, ["learn"]), 0)
    assert call(jobs.claim, ["learn"]) is None


def test_of_many_workers_one_gets_the_job(owe, call):
    owe()
    with ThreadPoolExecutor(8) as pool:
        claimed = list(pool.map(lambda _: call(jobs.claim, ["learn"]), range(8)))
    assert sum(job is not None for job in claimed) == 1


def test_a_dead_workers_job_is_taken_over_with_the_request_behind_it(owe, call):
    owe(asked=True)
    dead = call(jobs.claim, ["learn"])
    call(lambda session: session.execute(update(Job).filter_by(kind="learn").values(lease_until=1)))
    heir = call(jobs.claim, ["learn"])
    call(jobs.finish, dead, 0)
    assert heir.asked_at
    assert call(lambda session: session.get(Job, (heir.project_id, "learn", 0))).runner == heir.runner


def test_a_job_that_keeps_killing_its_worker_says_so(owe, call):
    owe()
    errors = []
    for _ in range(4):
        errors.append(call(jobs.claim, ["learn"]).error)
        call(lambda session: session.execute(update(Job).filter_by(kind="learn").values(lease_until=1)))
    assert errors == [None, None, None, "Its worker keeps being killed, perhaps for want of memory."]


def test_a_failed_job_pauses_unless_a_person_asks(owe, call):
    owe()
    call(jobs.fail, call(jobs.claim, ["learn"]), "No space left", 60)
    owe()
    assert call(jobs.claim, ["learn"]) is None
    owe(asked=True)
    assert call(jobs.claim, ["learn"]).error == "No space left"
