import pytest

from glossator.drafting import screen
from glossator.studio.templates import read_template
from glossator_models.documents import Span
from glossator_models.revision.reviser import Alternative, Reviser, Revision
from tests.loans import Loan

FACTS = "😀 A lent B $500.\r\nB has not repaid it."
DRAFT = "𠮷 The loan of $900 is valid. The claim is allowed.\r\n\r\nCosts follow."


def span_of(text, part):
    return Span(text.index(part), text.index(part) + len(part))


@pytest.fixture
def proposing(monkeypatch):
    """Fixes what the reviser answers, so that only its way to the screen is tested."""

    def fix(at, suggested=True):
        def revise(self, facts, draft, position, without):
            others = [Alternative("A lent $500.", [span_of(facts, "😀 A lent B $500.")])]
            support, flagged = [span_of(facts, "B has not repaid it.")], [span_of(draft, "$900")]
            return Revision("It is unpaid.", at, support, others, 0.8, suggested, flagged)

        monkeypatch.setattr(Reviser, "revise", revise)

    return fix


def mark(draft, part, label="After this"):
    value = {**span_of(draft, part)._asdict(), "labels": [label]}
    return {"from_name": "mark", "to_name": "draft", "type": "labels", "value": value}


def test_a_task_opens_with_the_proposal_its_place_its_support_and_the_flagged_amount(clerk, proposing):
    proposing(DRAFT.index("The claim"))
    task = clerk.bring(FACTS, DRAFT)
    assert clerk.screen(task) == {
        "notes": [("Not in the facts", "$900"), ("Gap after this", "valid.")],
        "support": [("Supports the proposal", "B has not repaid it.")],
        "proposal": ["It is unpaid."],
        "grounds": ["Facts: “B has not repaid it.”"],
        "alternatives": ["A lent $500.\nFacts: “😀 A lent B $500.”"],
        "revised": ["𠮷 The loan of $900 is valid. It is unpaid. The claim is allowed.\r\n\r\nCosts follow."],
        "decision": ["Accept"],
    }
    assert clerk.predict(task)[0]["score"] == 0.8


@pytest.mark.parametrize(
    ("position", "note"),
    [
        (0, ("Gap before this", "𠮷")),
        (DRAFT.index("Costs"), ("Gap before this", "Costs")),
        (len(DRAFT), ("Gap after this", "follow.")),
    ],
)
def test_a_gap_is_marked_on_the_word_beside_it(clerk, proposing, position, note):
    proposing(position)
    assert clerk.screen(clerk.bring(FACTS, DRAFT))["notes"][-1] == note


def test_a_complete_draft_opens_unchanged_and_still_has_its_amounts_flagged(clerk, proposing):
    proposing(0, suggested=False)
    shown = clerk.screen(clerk.bring(FACTS, DRAFT))
    assert (shown["decision"], shown["revised"]) == (["Nothing is missing"], [DRAFT])
    assert (shown["proposal"], shown["notes"]) == ([screen.NOTHING_PROPOSED], [("Not in the facts", "$900")])
    assert "support" not in shown


@pytest.mark.parametrize(
    ("part", "label", "before", "after"),
    [
        ("valid", "After this", "The agreement is a valid loan. ", " A loan must"),
        ("due. ", "After this", "falls due. ", " The claim"),
        ("is allowed", "After this", "is allowed. ", ""),
        ("agreement", "Before this", "", " The agreement"),
        (" The claim", "Before this", "falls due. ", " The claim"),
    ],
)
def test_the_newest_mark_gets_a_sentence_beside_the_sentence_marked(clerk, part, label, before, after):
    loan = Loan(1)
    marks = [mark(loan.draft, "repaid", label), mark(loan.draft, part, label)]
    shown = clerk.screen(clerk.bring(loan.facts, loan.draft), marks)
    (sentence,), (revised,) = shown["proposal"], shown["revised"]
    assert before + sentence + after in revised
    assert revised.replace(sentence, "").split() == loan.draft.split()
    assert shown["decision"] == ["Accept"]
    assert {label for label, _ in shown["support"]} == {"Supports your mark"}


def test_no_highlight_is_sent_twice_under_one_id(clerk):
    task, marks = clerk.bring(Loan(1).facts, Loan.draft), [mark(Loan.draft, "valid")]
    ids = [item["id"] for _ in range(2) for item in clerk.predict(task, marked=marks)[0]["result"] if "id" in item]
    assert len(set(ids)) == len(ids) >= 2


def test_a_call_without_a_mark_changes_nothing_on_the_screen(clerk):
    assert clerk.screen(clerk.bring(FACTS, DRAFT), []) == {}


@pytest.mark.parametrize(
    ("facts", "draft", "message"),
    [(" ", DRAFT, "The facts are empty."), (None, DRAFT, "The facts are empty."), (FACTS, "", "The draft is empty.")],
)
def test_empty_facts_or_an_empty_draft_get_a_message_in_place_of_a_proposal(clerk, facts, draft, message):
    assert clerk.screen(clerk.bring(facts, draft))["proposal"][0].startswith(message)


def test_a_panel_taken_out_of_the_template_is_left_out(clerk, proposing):
    proposing(0)
    clerk.config = read_template("revision").replace('name="grounds"', 'name="other"').replace("Not in the", "No")
    shown = clerk.screen(clerk.bring(FACTS, DRAFT))
    assert "grounds" not in shown
    assert shown["notes"] == [("Gap before this", "𠮷")]
