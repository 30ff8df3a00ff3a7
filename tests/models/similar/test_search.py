import numpy as np
import pytest

from glossator_models.documents import Document
from glossator_models.index import SentenceIndex, add_documents, remove_documents
from glossator_models.similar import encode_query, similar_sentences, similar_to_each
from glossator_models.similar.profiles import Profiles
from tests.fakes import HashingEncoder

RULE = "The tenant must pay the rent on time."
DOCUMENTS = [
    Document("a", [RULE, "The hearing was in May.", RULE, RULE]),
    Document("b", ["Costs follow the event.", "The tenant must pay the rent in full.", "", RULE]),
    Document("c", ["The  TENANT\nleft in June.", "A landlord may enter.", "本院认为，租金应当支付。"]),
]


@pytest.fixture(scope="module")
def index():
    return SentenceIndex.from_documents(DOCUMENTS, HashingEncoder())


def rows(found):
    return [row for row, _ in found]


def test_twins_come_first_with_a_score_of_one_and_other_documents_lead(index):
    found = similar_sentences(index, 0)
    scores = [score for _, score in found]
    assert (found[0].row, sorted(rows(found[1:3])), found[3].row) == (7, [2, 3], 5)
    assert sorted(rows(found)) == list(range(1, 11))
    assert scores[:3] == [1, 1, 1]
    assert 1 > scores[3] > scores[4] >= scores[-1] >= 0
    assert scores == sorted(scores, reverse=True)


def test_a_sentence_that_differs_only_in_case_is_not_called_identical(index):
    assert similar_sentences(index, encode_query(RULE.upper(), HashingEncoder()), 1)[0].score == 0.9999


def test_distinct_keeps_one_row_of_each_text(index):
    assert rows(similar_sentences(index, 0, 2, distinct=True)) == [7, 5]


def test_only_allowed_rows_are_listed_and_the_mask_is_not_changed(index):
    allowed = np.arange(index.size) < 3
    assert rows(similar_sentences(index, 0, allowed=allowed)) == [2, 1]
    assert allowed[0]


@pytest.mark.parametrize(("phrase", "expected"), [("tenant Left", [8]), ("租金", [10]), ("event. the", []), (".*", [])])
def test_a_text_filter_ignores_case_and_spacing_and_is_no_pattern(index, phrase, expected):
    assert rows(similar_sentences(index, 0, containing=phrase)) == expected


def test_free_text_finds_its_words(index):
    assert rows(similar_sentences(index, encode_query("landlord may enter", HashingEncoder()), 1)) == [9]


def test_labels_reorder_the_list_but_twins_stay_on_top(index):
    last = similar_sentences(index, 0)[-1].row
    beliefs = np.eye(2, dtype=np.float32)[np.isin(np.arange(index.size), [0, last]).astype(int)]
    found = rows(similar_sentences(index, 0, beliefs=beliefs))
    assert sorted(found[:3]) == [2, 3, 7]
    assert last in found[3:5]


@pytest.mark.parametrize("other_documents", [False, True])
def test_a_batch_gives_what_single_queries_give(index, other_documents):
    everyone = np.arange(index.size)
    starts = index.document_bounds(everyone)[0]
    for row, found in enumerate(similar_to_each(index, everyone, 4, other_documents=other_documents)):
        allowed = starts != starts[row] if other_documents else None
        assert found == similar_sentences(index, row, 4, allowed=allowed)


def test_an_index_of_one_sentence_or_none_gives_an_empty_list(tmp_path):
    query = encode_query(RULE, HashingEncoder())
    assert similar_sentences(SentenceIndex.open(tmp_path), query) == []
    add_documents(tmp_path, [Document("empty", [])], HashingEncoder())
    add_documents(tmp_path, [Document("a", [RULE])], HashingEncoder())
    assert similar_sentences(SentenceIndex.open(tmp_path), 0) == []
    assert similar_sentences(SentenceIndex.open(tmp_path), query) == [(0, 1)]


def test_a_refreshed_index_finds_new_sentences_and_not_removed_ones(tmp_path):
    add_documents(tmp_path, DOCUMENTS, HashingEncoder())
    before = SentenceIndex.open(tmp_path)
    lens = Profiles.of(before).basis.lens
    add_documents(tmp_path, [Document("d", ["The hearing was in June."])], HashingEncoder())
    index = before.refreshed()
    assert rows(similar_sentences(index, 1, 1)) == [11]
    assert Profiles.of(index).basis.lens is lens
    remove_documents(tmp_path, ["b", "c", "d"])
    index = index.refreshed()
    assert sorted(rows(similar_sentences(index, 1))) == [0, 2, 3]
    assert Profiles.of(index).basis.lens is not lens


def test_a_rare_word_of_the_query_outweighs_common_ones():
    filler = [f"the court held {word}" for word in "abcdefghijklmnopqrstuvwxyz"]
    long = "a plea of estoppel was raised late in these proceedings by counsel for one party"
    index = SentenceIndex.from_documents([Document("a", [*filler, long])], HashingEncoder())
    assert rows(similar_sentences(index, encode_query("the court estoppel", HashingEncoder()), 1)) == [26]


def test_sharing_only_a_full_stop_scores_low():
    texts = ["Leave is refused.", "Rent was due.", "Costs follow.", "We heard counsel.", "Nobody appeared."]
    index = SentenceIndex.from_documents([Document(text, [text]) for text in texts], HashingEncoder())
    assert similar_sentences(index, 0)[0].score < 0.2
