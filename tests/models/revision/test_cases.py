import pytest

from glossator_models.documents import Span
from glossator_models.errors import InputError
from glossator_models.revision.cases import Case, Pair, pair_from_case, pairs_from_edit
from glossator_models.revision.insertion import insert_sentence
from glossator_models.revision.words import join, tokenize, words

DRAFT = "The loan is valid. The claim is allowed."
ADDED = "Party B still owes $500."


def added(revised, draft=DRAFT):
    return [(pair.sentence, pair.position) for pair in pairs_from_edit("a", "Facts.", draft, revised)]


def test_a_masked_sentence_leaves_no_double_space_and_goes_back_in():
    view = f"The loan is valid. {ADDED} The claim is allowed."
    pair = pair_from_case(Case("a", "Facts.", view, Span(19, 19 + len(ADDED))))
    assert pair == Pair("a", "Facts.", DRAFT, ADDED, 19)
    assert insert_sentence(pair.draft, pair.sentence, pair.position) == view


def test_an_unmasked_case_names_the_command_that_masks_it():
    with pytest.raises(InputError, match="glossator drafts"):
        pair_from_case(Case("a", "Facts.", DRAFT))


def test_each_added_sentence_is_a_pair_at_its_offset_in_the_draft():
    revised = f"The loan is valid. {ADDED} The claim is allowed. Costs follow the event."
    assert added(revised) == [(ADDED, 19), ("Costs follow the event.", len(DRAFT))]
    assert added("本院认为，合同有效。被告尚欠五百元。应予支持。", "本院认为，合同有效。应予支持。") == [
        ("被告尚欠五百元。", 10)
    ]


def test_a_sentence_added_beside_a_reworded_one_is_found_in_its_place():
    assert added(f"The loan is plainly valid. {ADDED} The claim is allowed.") == [(ADDED, 19)]
    assert added(f"{ADDED} The loan is plainly valid. The claim is allowed.") == [(ADDED, 0)]


@pytest.mark.parametrize(
    "revised", [DRAFT, "The loan is plainly valid. The claim is allowed.", "The claim is allowed. The loan is valid."]
)
def test_keeping_rewording_or_reordering_says_that_nothing_is_missing(revised):
    assert added(revised) == [(None, None)]


def test_an_emptied_text_teaches_nothing():
    assert added(" ") == []


@pytest.mark.parametrize(
    "text", ['He said "no, it\'s $1,200.50 (net)" on May 3, 2010.', "被告人张某支付3000元，作CT检查。"]
)
def test_tokens_join_back_into_their_text(text):
    assert join(tokenize(text)) == text


def test_words_are_lower_case_and_leave_out_punctuation():
    assert words("The Court, sitting.") == ["the", "court", "sitting"]
    assert words("合同有效，应予支持。") == ["合同", "有效", "应予", "支持"]
