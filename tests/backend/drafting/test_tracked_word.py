from io import BytesIO

import docx
import pytest
from docx.oxml.ns import qn
from hypothesis import given, settings
from hypothesis import strategies as st

from glossator.drafting.changes import changes
from glossator.drafting.tracked_word import tracked_word


@pytest.mark.parametrize(
    ("draft", "revised", "expected"),
    [
        (
            "The loan is valid. The claim succeeds.",
            "The loan is valid. The loan is unpaid. The claim succeeds.",
            [("added", "The loan is unpaid. ")],
        ),
        ("被告借款。被告应当还款。", "被告借款。被告至今未还。被告应当还款。", [("added", "被告至今未还。")]),
        ("The loan is valid.", "The loan is valid. It is due.", [("added", " It is due.")]),
        ("It owes $500 today.", "It owes $5000 today.", [("removed", "500"), ("added", "5000")]),
        (
            "The claim is allowed.",
            "The loan is due. The claim is allowed with costs.",
            [("added", "The loan is due. "), ("added", " with costs")],
        ),
        ("Nothing changes.", "Nothing changes.", []),
    ],
)
def test_a_new_sentence_is_one_addition_and_an_edit_touches_only_its_words(draft, revised, expected):
    assert [change for change in changes(draft, revised) if change.kind != "kept"] == expected


def test_a_huge_rewrite_is_one_replacement():
    draft, revised = "Held. " + "Old a " * 20_000, "Held. " + "New b " * 20_000
    assert [change.kind for change in changes(draft, revised)] == ["kept", "removed", "added"]


def word_file(draft, revised):
    return docx.Document(BytesIO(tracked_word(changes(draft, revised), "Clerk <1>", 86400)))


def text_without(document, dropped):
    """The text as Word has it once the changes of one kind are gone and the others stand."""
    text = ""
    for paragraph in document.element.body.findall(qn("w:p")):
        for run in paragraph.iter(qn("w:r")):
            if run.getparent().tag != qn(dropped):
                text += "".join("\t" if piece.tag == qn("w:tab") else piece.text for piece in run)
        if not paragraph.xpath(f"w:pPr/w:rPr/{dropped}"):
            text += "\n"
    return text[:-1]


TEXTS = st.lists(st.sampled_from(["It is due.", " ", "\n", "\t", "甲未还款。", "<b>&", "So"]), max_size=8).map("".join)


@given(TEXTS, TEXTS)
@settings(max_examples=25, deadline=None)
def test_rejecting_the_changes_gives_the_draft_and_accepting_them_the_revised_text(draft, revised):
    document = word_file(draft, revised)
    assert (text_without(document, "w:ins"), text_without(document, "w:del")) == (draft, revised)


def test_a_change_carries_its_author_and_time():
    body = word_file("It owes $500.", "It owes $600.").element.body
    (added,) = body.xpath("//w:ins")
    assert (added.get(qn("w:author")), added.get(qn("w:date"))) == ("Clerk <1>", "1970-01-02T00:00:00Z")
    assert body.xpath("//w:del/w:r/w:delText/text()") == ["500"]


def test_characters_that_word_cannot_hold_do_not_stop_the_file():
    assert text_without(word_file("a\x00b\r\nc\x0cd", "a\x00b\r\nc\x0cd"), "w:del") == "a\ufffdb\nc\nd"
