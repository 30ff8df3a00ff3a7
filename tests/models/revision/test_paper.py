import pytest

from glossator_models.revision.cases import Pair
from glossator_models.revision.paper import DRAFT, GAP, LSWOP, LSWP, SSWP, source_tokens

FACTS = " ".join(f"f{n}" for n in range(50))
LONG_DRAFT = " ".join(f"d{n}" for n in range(50))


def test_the_source_is_the_facts_and_then_the_draft_with_its_gap():
    assert source_tokens("A lent.", "B owes. So held.", 8, 600) == [
        *("A", "lent", ".", DRAFT),
        *("B", "owes", ".", GAP, "So", "held", "."),
    ]


def test_without_a_position_no_gap_is_marked():
    assert source_tokens("甲借款。", "应予支持。", None, 600) == [
        "甲",
        "借款",
        "。",
        DRAFT,
        "应予",
        "支持",
        "。",
    ]


@pytest.mark.parametrize(
    ("position", "kept"),
    [
        (0, [GAP, "d0", "d1", "d2"]),
        (LONG_DRAFT.index("d30"), ["d29", GAP, "d30", "d31"]),
        (len(LONG_DRAFT), ["d47", "d48", "d49", GAP]),
    ],
)
def test_a_long_source_keeps_the_stretch_around_the_gap(position, kept):
    assert source_tokens(FACTS, LONG_DRAFT, position, 10) == ["f0", "f1", "f2", "f3", "f4", DRAFT, *kept]


def test_room_that_one_part_leaves_goes_to_the_other():
    assert source_tokens(FACTS, "d0", None, 6) == ["f0", "f1", "f2", "f3", DRAFT, "d0"]
    assert source_tokens("f0", LONG_DRAFT, None, 6) == ["f0", DRAFT, "d0", "d1", "d2", "d3"]


def test_only_the_short_setting_leaves_out_sentences_of_ten_tokens():
    nine, ten = (Pair("1", "Facts.", "Draft.", "word " * size, 0) for size in (9, 10))
    pairs = [nine, ten, Pair("2", "Facts.", "Draft.", None, None)]
    assert [setting.select(pairs) for setting in (SSWP, LSWP, LSWOP)] == [[nine], [nine, ten], [nine, ten]]
