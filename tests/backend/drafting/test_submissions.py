import pytest

from glossator.drafting.submissions import submitted_cases
from tests.loans import Loan

LOAN = Loan(1)


@pytest.fixture
def cases(service):
    def read():
        project = service.find_project(None)
        with service.store.session() as session:
            return submitted_cases(session, project)

    return read


def sentences(cases):
    return [[(pair.sentence, pair.position) for pair in case.pairs()] for case in cases()]


def test_the_added_sentence_becomes_a_pair(clerk, cases):
    clerk.revise(LOAN)
    assert sentences(cases) == [[(LOAN.sentence, LOAN.draft.index("The claim"))]]


def test_nothing_is_missing_overrules_the_proposal_left_in_the_text(clerk, cases):
    clerk.submit(clerk.bring(LOAN.facts, LOAN.draft), LOAN.view, "Nothing is missing")
    assert sentences(cases) == [[(None, None)]]


def test_a_proposal_a_skip_and_an_emptied_text_teach_nothing(clerk, cases):
    opened, skipped, emptied = (clerk.bring(LOAN.facts, LOAN.draft) for _ in range(3))
    clerk.predict(opened)
    clerk.submit(skipped, LOAN.view, was_cancelled=True)
    clerk.submit(emptied, " ")
    assert cases() == []


def test_each_authors_latest_submission_counts(clerk, cases):
    task = clerk.bring(LOAN.facts, "Held.")
    for author, revised in [(1, "Held. First try."), (2, "Held. Another view."), (1, "Held. Second thoughts.")]:
        clerk.submit(task, revised, author=author)
    assert sentences(cases) == [[("Another view.", 5), ("Second thoughts.", 5)]]


def test_the_drafts_line_endings_survive_the_browser(clerk, cases):
    clerk.submit(clerk.bring(LOAN.facts, "Held.\r\nSo ordered."), "Held. It is due.\nSo ordered.")
    assert cases()[0].submissions[0].revised == "Held. It is due.\r\nSo ordered."


def test_a_proposal_accepted_as_it_stands_becomes_a_pair(clerk, cases):
    task = clerk.bring(LOAN.facts, LOAN.draft)
    value = {"start": 0, "end": 3, "labels": ["Before this"]}
    result = clerk.predict(task, marked=[{"from_name": "mark", "type": "labels", "value": value}])[0]["result"]
    clerk.annotate(task, result)
    (proposal,) = [item["value"]["text"][0] for item in result if item["from_name"] == "proposal"]
    assert sentences(cases) == [[(proposal, 0)]]
