from dataclasses import replace

import pytest

from glossator_models.errors import InputError
from glossator_models.evaluation import revision_baselines as baselines
from glossator_models.evaluation.revision import RevisionTable
from glossator_models.evaluation.revision_bertscore import Outputs, mean_bertscores
from glossator_models.progress import no_progress
from glossator_models.revision.bertscore import BertScorer
from glossator_models.revision.cases import Pair, pair_from_case
from glossator_models.revision.reviser import Revision
from glossator_models.revision.seq2seq import PAPER
from tests.loans import Loan

TRAINING = [pair_from_case(Loan(number).case) for number in range(8)]
TEST = [pair_from_case(Loan(number).case) for number in (20, 21)]
TINY = replace(PAPER, hidden=16, embedding=8, attention=8, max_target=16, learning_rate=0.03)


def rows(table, system):
    return {row["setting"]: row for row in table.rows([system])}


class Oracle:
    """Knows the first test case; in any other draft it puts a foreign amount at the end."""

    def revise(self, facts, draft, position):
        known = facts == TEST[0].facts
        sentence, place = (TEST[0].sentence, TEST[0].position - 1) if known else ("$7", len(draft))
        return Revision(sentence, place, [], [], 0.9 if known and draft == TEST[0].draft else 0.2, True, [])


def test_a_reviser_is_scored_on_its_sentence_its_position_and_its_doubt(tmp_path):
    table = rows(RevisionTable(TRAINING, TEST, tmp_path, reviser=Oracle()), "default")
    assert table["SSwP"] == {"setting": "SSwP", "system": "default", "cases": 0, "training_cases": 8}
    assert [table["LSwP"][name] for name in ("cases", "rouge_1", "rouge_l", "foreign")] == [2, 50, 50, 50]
    assert "position" not in table["LSwP"]
    assert [table["LSw/oP"][name] for name in ("gap_cases", "position", "auc")] == [2, 50, 0.75]


def test_a_missing_first_sentence_does_not_count_towards_the_position(tmp_path):
    test = [replace(TEST[0], position=0), replace(TEST[1], position=len("The agreement is a valid loan. "))]
    row = rows(RevisionTable(TRAINING, test, tmp_path), "first-fact")["LSw/oP"]
    assert (row["cases"], row["gap_cases"], row["position"]) == (2, 1, 100)


def test_the_nearest_case_brings_its_own_amount(tmp_path):
    row = rows(RevisionTable(TRAINING, TEST, tmp_path), "nearest-case")["LSwP"]
    assert (row["rouge_1"], row["foreign"]) == (90, 100)


def test_the_papers_model_is_trained_once_per_setting_and_then_kept(tmp_path):
    def run():
        stages = set()
        table = RevisionTable(TRAINING, TEST, tmp_path, preset=TINY, progress=lambda stage, *_: stages.add(stage))
        return rows(table, "paper"), stages

    (first, stages), (second, none) = run(), run()
    assert {"paper, LSwP: Training the seq2seq", "paper, LSw/oP: Training the seq2seq"} <= stages
    assert (first["LSwP"]["rouge_1"], first["LSwP"]["foreign"]) == (90, 100)
    assert (second, none) == (first, set())


def test_test_cases_that_were_trained_on_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"facts of a training case \(loan-3\)"):
        RevisionTable(TRAINING, [*TEST, TRAINING[3]], tmp_path)


def pair(facts, sentence, draft="Held. So ordered."):
    return Pair("1", facts, draft, sentence, 6)


def test_the_consensus_is_the_typical_sentence_and_not_the_nearest_cases():
    training = [
        pair("A dog bit a boy.", "Costs are reserved."),
        pair("A dog ran off.", "The owner is liable."),
        pair("A dog barked.", "The owner is liable in full."),
        pair("A cat ran off.", "The keeper is liable."),
    ]
    test = [pair("A dog bit a girl.", None)]
    assert baselines.nearest_case(training, test) == ["Costs are reserved."]
    assert baselines.consensus(training, test, marked=True) == ["The owner is liable."]


def test_bertscore_tells_chinese_sentences_apart_and_is_kept(tmp_path, pytestconfig, monkeypatch):
    scorer = BertScorer(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@2", pytestconfig.cache.mkdir("models")
    )
    removed = ["被告应当返还借款。"]
    table = [Outputs([written], removed) for written in ("被告应当返还借款。", "被告应归还借款。", "车辆撞到了行人。")]
    same, near, far = means = mean_bertscores(scorer, table, tmp_path, no_progress)
    assert same == pytest.approx([1, 1, 1], abs=1e-4)
    assert same[2] > near[2] > far[2] + 0.2
    monkeypatch.setattr(scorer, "score", None)
    assert mean_bertscores(scorer, table, tmp_path, no_progress) == means
