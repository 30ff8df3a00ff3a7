from dataclasses import dataclass, field

import pytest

from glossator.drafting import retraining
from glossator.drafting.served import REVISER, served_reviser
from glossator.store.versions import roll_back, versions_of
from glossator_models.revision.reviser import Reviser, train_reviser
from tests.loans import Loan
from tests.payloads import run_jobs


@dataclass
class Training:
    """Trains for real, but notes the cases used, and scores the new reviser `gain` above its rival."""

    gain: float = 0.1
    trained: list = field(default_factory=list)
    compared: list = field(default_factory=list)
    during: object = None
    newest: object = None

    def train(self, pairs, out, progress):
        self.trained.append({pair.facts for pair in pairs})
        if self.during:
            self.during(out)
        self.newest = train_reviser(pairs, out, progress)
        return self.newest

    def score(self, reviser, pairs):
        if reviser is not self.newest:
            return 0.5
        self.compared.append({pair.facts for pair in pairs})
        return 0.5 + self.gain


@pytest.fixture(autouse=True)
def training(monkeypatch):
    training = Training()
    monkeypatch.setattr(retraining, "train_reviser", training.train)
    monkeypatch.setattr(retraining, "score_reviser", training.score)
    monkeypatch.setattr(retraining, "QUIET_SECONDS", 0)
    return training


@pytest.fixture
def train(clerk, service):
    def start():
        clerk.start_training()
        assert run_jobs(service, "retrain") == []

    return start


def loans(*bounds):
    return [Loan(number) for number in range(*bounds)]


def versions(service):
    with service.store.session() as session:
        return versions_of(session, service.find_project(None).id)[::-1]


def states(service):
    return [version.state for version in versions(service)]


def precedents(service, number):
    reviser = Reviser.load(service.version_folder(service.find_project(None), number) / REVISER)
    return {case.id for case in reviser.precedents.cases}


def test_training_waits_for_enough_new_submissions(clerk, service):
    clerk.revise(*loans(19))
    run_jobs(service, "retrain")
    assert states(service) == []
    clerk.revise(Loan(19))
    run_jobs(service, "retrain")
    assert [(version.state, version.examples) for version in versions(service)] == [("serving", 16)]
    clerk.revise(Loan(20))
    run_jobs(service, "retrain")
    assert states(service) == ["serving"]


def test_training_waits_for_an_import_to_end(clerk, service, monkeypatch):
    monkeypatch.setattr(retraining, "QUIET_SECONDS", 3600)
    monkeypatch.setattr(retraining, "ENOUGH", 3)
    clerk.revise(*loans(3))
    run_jobs(service, "retrain")
    assert states(service) == []
    monkeypatch.setattr(retraining, "QUIET_SECONDS", 0)
    run_jobs(service, "retrain")
    assert states(service) == ["serving"]


def test_versions_are_compared_only_on_facts_that_neither_trained_on(clerk, train, training):
    clerk.revise(*loans(5), *loans(5))
    train()
    clerk.revise(*loans(5, 10))
    train()
    assert [len(facts) for facts in training.trained + training.compared] == [4, 8, 1, 2]
    assert training.compared[0].isdisjoint(training.trained[0])
    assert training.compared[1].isdisjoint(training.trained[0] | training.trained[1])


def test_a_worse_version_does_not_serve_and_says_why(clerk, service, train, training):
    clerk.revise(*loans(5))
    train()
    training.gain = -0.1
    train()
    project = service.find_project(None)
    assert states(service) == ["serving", "not promoted"]
    assert "0.400 against 0.500 for version 1" in versions(service)[1].reason
    assert served_reviser(service, project)[1].number == 1
    assert not service.version_folder(project, 2).exists()


def test_start_training_with_one_case_says_what_it_needs(clerk, service, train, training):
    clerk.revise(Loan(1))
    train()
    assert (states(service), training.trained) == (["not promoted"], [])
    assert versions(service)[0].reason.startswith("Not trained")


def test_tasks_that_the_reviser_would_refuse_are_left_out(clerk, service, train, training):
    clerk.revise(*loans(2))
    for facts, draft in [("…", "Held."), ("Facts.", "?"), ("Long.", "It is so.\n\n" * 2001)]:
        clerk.submit(clerk.bring(facts, draft), f"{draft} It is due.")
    train()
    assert training.trained[0] | training.compared[0] == {loan.facts for loan in loans(2)}


def stop(out):
    (out / "checkpoints").mkdir(parents=True, exist_ok=True)
    (out / "checkpoints" / "kept").touch()
    raise OSError("No space left on device")


def test_a_failed_run_leaves_the_old_version_and_goes_on_with_its_own_cases(clerk, service, train, training):
    clerk.revise(*loans(5))
    train()
    training.during = stop
    clerk.start_training()
    assert run_jobs(service, "retrain") == ["No space left on device"]
    assert states(service) == ["serving"]

    clerk.revise(*loans(5, 10))
    found = []
    training.during = lambda out: found.append((out / "checkpoints" / "kept").exists())
    assert run_jobs(service, "retrain") == []
    assert (found, states(service)) == ([True], ["earlier", "serving"])
    assert training.trained[-1] == training.trained[1]


def test_an_interrupted_run_starts_afresh_if_one_of_its_cases_was_deleted(clerk, service, training):
    tasks = dict(zip([loan.facts for loan in loans(5)], clerk.revise(*loans(5)), strict=True))
    training.during = stop
    clerk.start_training()
    run_jobs(service, "retrain")
    clerk.delete(tasks[gone := min(training.trained[0])])
    found = []
    training.during = lambda out: found.append(out.exists())
    run_jobs(service, "retrain")
    assert found == [False]
    assert gone not in training.trained[-1] | training.compared[-1]


def first_trained(clerk, training):
    return next(number for number, task in clerk.tasks.items() if task["data"]["facts"] in training.trained[0])


def test_a_deleted_task_is_not_used_from_that_moment_and_leaves_every_version(
    clerk, service, train, training, monkeypatch
):
    clerk.revise(*loans(5))
    train()
    train()
    before = precedents(service, 1)
    clerk.delete(first_trained(clerk, training))

    excluded = []
    revise = Reviser.revise
    monkeypatch.setattr(Reviser, "revise", lambda *given, without: excluded.append(without) or revise(*given))
    clerk.predict(clerk.bring(Loan(9).facts, Loan.draft))
    assert len(excluded[0]) == 1

    assert run_jobs(service, "forget") == []
    assert precedents(service, 1) == precedents(service, 2) == before - excluded[0]
    assert len(served_reviser(service, service.find_project(None))[0].precedents) == 3
    with service.store.writing(service.find_project(None).id) as (session, project):
        roll_back(session, project, 1)
    assert served_reviser(service, project)[1].number == 1


@pytest.mark.parametrize("change", ["deleted during training", "submission deleted", "facts redacted"])
def test_a_withdrawn_case_leaves_the_precedents(clerk, service, train, training, change):
    clerk.revise(*loans(5))
    if change == "deleted during training":
        training.during = lambda out: clerk.delete(first_trained(clerk, training))
    train()
    task = first_trained(clerk, training)
    if change == "submission deleted":
        clerk.send(clerk.event("ANNOTATIONS_DELETED", annotations=[{"id": task}]))
    if change == "facts redacted":
        clerk.predict(clerk.task(task, Loan.draft, facts="Redacted."))
    assert run_jobs(service, "forget") == []
    assert len(precedents(service, 1)) == 3


def test_a_damaged_version_gives_way_to_the_untrained_reviser_and_is_trained_again(clerk, service, train):
    clerk.revise(*loans(5))
    train()
    (service.version_folder(service.find_project(None), 1) / REVISER / "manifest.json").write_text("{")
    assert clerk.screen(clerk.bring(Loan(9).facts, Loan.draft))["revised"]
    assert run_jobs(service, "retrain") == []
    assert states(service) == ["damaged", "serving"]
