import numpy as np
import pytest

from glossator_models.documents import Span
from glossator_models.encoders.hub import model_files
from glossator_models.errors import InputError
from glossator_models.revision import bertscore, masking
from glossator_models.revision.bertscore import BertScorer
from glossator_models.revision.cases import Case
from glossator_models.revision.masking import iter_masked, mask_views

SMALL = "intfloat/e5-small-v2"
VIEW = ["The claim is allowed.", "Party B borrowed $500 and never repaid it.", "Costs follow the event."]
FACTS = ["The parties met in May.", " Party A lent Party B $500, which is unpaid. ", "被告未还款。"]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def scorer(cache):
    return BertScorer(f"{SMALL}@2", cache)


@pytest.fixture
def small_english(monkeypatch, scorer):
    monkeypatch.setitem(bertscore.MODELS, "en", scorer.model)


def test_scores_agree_with_the_bert_score_package(scorer):
    import bert_score

    candidates, references = [*VIEW, VIEW[0], "Rent is due. " * 200], [*FACTS, VIEW[0], FACTS[1]]
    expected = bert_score.score(candidates, references, model_type=str(model_files(SMALL)), num_layers=2)
    assert np.allclose(scorer.score(candidates, references), [part.numpy() for part in expected], atol=1e-4)


def test_an_empty_text_scores_zero(scorer):
    assert np.array(scorer.score(["", "Costs."], ["Costs.", " \n"])).tolist() == [[0, 0]] * 3


def test_unequal_lists_are_refused(scorer):
    with pytest.raises(InputError, match="3 candidates but 1 references"):
        scorer.score(VIEW, FACTS[:1])


def test_the_table_holds_every_pairs_f1_and_each_sentence_is_encoded_once(scorer, monkeypatch):
    encoded, tokens = [], scorer._runtime.tokens
    monkeypatch.setattr(scorer._runtime, "tokens", lambda texts: encoded.extend(texts) or tokens(texts))
    monkeypatch.setattr(bertscore, "_CHUNK", 2)
    table = scorer.f1_table(VIEW, FACTS)
    assert len(encoded) == 6
    pairs = scorer.score([text for text in VIEW for _ in FACTS], FACTS * 3)
    assert len(encoded) == 12
    assert np.array_equal(table.ravel(), pairs.f1)


def test_the_sentence_closest_to_a_fact_is_masked_and_a_given_mask_is_kept(small_english, cache):
    view, facts = " ".join(VIEW), " ".join(FACTS[:2])
    cases = [Case("1", facts, view), Case("2", facts, view, Span(0, 21)), Case("3", facts, " Dismissed. ")]
    assert [case.masked for case in mask_views(cases, cache)] == [(22, 64), (0, 21), (1, 11)]


def test_a_close_call_is_settled_by_the_exact_scores(small_english, cache, monkeypatch):
    misleading = np.array([[0.7, 0.2], [0.2, 0.7 - masking._CLOSE / 2], [0.2, 0.2]])
    monkeypatch.setattr(BertScorer, "f1_table", lambda *_: misleading)
    assert next(iter_masked([Case("1", " ".join(FACTS[:2]), " ".join(VIEW))], cache, all_pairs=True)).masked == (22, 64)


def test_only_sentences_that_share_enough_wording_are_encoded(small_english, cache, monkeypatch):
    tables, f1_table = [], BertScorer.f1_table
    monkeypatch.setattr(BertScorer, "f1_table", lambda self, *sides: tables.append(sides) or f1_table(self, *sides))
    close = ["Party A lent Party B $500, which is unpaid now.", "Party A lent Party B $500, which is unpaid."]
    view = " ".join([VIEW[0], *close])
    start, end = mask_views([Case("1", " ".join(FACTS[:2]), view)], cache)[0].masked
    assert view[start:end] == close[1]
    assert tables == [(close, close[1:])]


def test_a_case_without_facts_is_refused_before_any_work(tmp_path):
    with pytest.raises(InputError, match="Case 2 has no text in `facts`"):
        mask_views([Case("1", FACTS[0], " ".join(VIEW)), Case("2", " \n", VIEW[0])], tmp_path)
    assert list(tmp_path.iterdir()) == []
