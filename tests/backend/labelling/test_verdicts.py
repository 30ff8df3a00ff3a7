import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glossator.labelling.marks import Mark, MarkedTask, anchor
from glossator.labelling.verdicts import verdicts
from glossator.records import Origin
from glossator.store.tables import Annotation
from glossator_models.documents import Span

SENTENCES = [Span(0, 20), Span(21, 41), Span(42, 62)]


def submitted(label, author=1, span=SENTENCES[0], annotation=None):
    return Mark(Span(*span), "", label, author, Origin.MANUAL, 10, annotation=annotation or author)


def batched(label, author=1, at=100, origin=Origin.LATERAL):
    return Mark(SENTENCES[0], "", label, author, origin, at, batch=f"{author} {at}")


def decided(*marks, opened_at=None):
    marked = MarkedTask(None, "", [Annotation(opened_at=opened_at)], marks)
    return {position: verdict.label for position, verdict in verdicts(marked, SENTENCES, "ABC").items()}


@pytest.mark.parametrize(
    ("span", "positions"),
    [((5, 9), [0]), ((0, 62), [0, 1, 2]), ((18, 44), [1]), ((8, 35), [0, 1]), ((20, 21), [])],
    ids=["phrase", "paragraph", "sloppy edges", "across a boundary", "between"],
)
def test_a_span_that_is_not_our_sentence_labels_those_it_means(span, positions):
    assert decided(submitted("A", span=span)) == dict.fromkeys(positions, "A")


def test_within_one_annotation_the_span_that_covers_most_counts():
    assert decided(submitted("A", span=(0, 4)), submitted("B", span=(5, 20))) == {0: "B"}


@pytest.mark.parametrize(
    ("marks", "label"),
    [
        ([submitted("A"), batched("B", 2), batched("B", 3)], "A"),
        ([submitted("A"), submitted("A", 2), batched("B", origin=Origin.ADJUDICATED)], "B"),
        ([submitted("A"), submitted("B", 2), submitted("B", 3)], "B"),
        ([submitted("A"), submitted("B", 2)], None),
        ([batched("A"), batched("B", 2)], None),
        ([batched("A"), batched("B", at=200)], "B"),
        ([submitted("Removed label"), batched("B")], "B"),
    ],
)
def test_conflicts_are_settled_by_adjudication_then_the_document_then_the_majority(marks, label):
    assert decided(*marks) == {0: label}


def test_a_lateral_label_that_was_seen_and_removed_stops_counting_but_an_unseen_one_stays():
    assert decided(batched("A", at=100), opened_at=200) == {}
    assert decided(batched("A", at=100), opened_at=50) == {0: "A"}


@settings(derandomize=True, deadline=None)
@given(st.text("ab😀\r\n"), st.text("ab😀\r\n", min_size=1), st.text("ab😀\r\n"), st.text("ab😀\r\n"))
def test_an_anchor_stays_put_or_finds_the_same_words(before, quote, after, inserted):
    span = Span(len(before), len(before) + len(quote))
    assert anchor(before + quote + after, span, quote) == span
    edited = inserted + before + quote + after
    assert edited[slice(*anchor(edited, span, quote))] == quote
