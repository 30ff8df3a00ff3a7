import json
from dataclasses import asdict, replace
from random import Random

import numpy as np
import pytest

from glossator_models.documents import LabelledCorpus
from glossator_models.errors import DamagedArtefactError, InputError
from glossator_models.labeller import Beliefs, Labeller, Suggester, label_corpus, sampling, train_labeller
from glossator_models.labeller.assessment import LabelFigures, calibration_error, measure
from glossator_models.labeller.examples import Examples
from tests.fakes import HashingEncoder
from tests.rulings import CUES, Project, filler, rulings


@pytest.fixture(scope="module")
def project():
    return Project(rulings(40))


@pytest.fixture(scope="module")
def labeller(project):
    return train_labeller(project.index, project.labels(10)).labeller


def trained_accuracy(project, count):
    labels = project.labels(count)
    return project.accuracy(Suggester(project.index, labels, train_labeller(project.index, labels).labeller), count)


def scrambled(rows, seed=0):
    random = Random(seed)
    return {row: random.choice(list(CUES)) for row in rows}


def test_where_labels_come_in_runs_a_sentence_without_a_cue_takes_its_surroundings_label():
    random = Random(0)
    documents = [
        [
            (f"{random.choice(CUES[label]) if at % 2 else 'And'} {filler(random)}.", label)
            for label in random.sample(list(CUES), 3)
            for at in range(1, 10)
        ]
        for _ in range(20)
    ]
    assert trained_accuracy(Project(documents), 15) > 0.95


def test_documents_of_one_sentence_are_learned():
    assert trained_accuracy(Project(rulings(120, length=1)), 80) == 1


def test_chinese_is_learned():
    random = Random(0)
    cues = {"事实": "经审理查明", "理由": "本院认为", "判决": "判决如下"}
    documents = [
        [
            (f"{cues[label]}，{''.join(random.sample('甲乙借款合同利息房屋租金车辆赔偿', 6))}。", label)
            for label in random.choices(list(cues), k=8)
        ]
        for _ in range(8)
    ]
    assert trained_accuracy(Project(documents), 5) == 1


def test_one_document_trains_a_labeller_but_gives_no_figures():
    project = Project(rulings(2, length=40))
    evaluation = train_labeller(project.index, project.labels(1, finished=True)).evaluation
    assert (evaluation.documents, evaluation.macro_f1, evaluation.labels) == (0, None, {})
    assert trained_accuracy(project, 1) > 0.9


def test_training_without_labels_is_refused(project):
    with pytest.raises(InputError, match="No sentence has a label"):
        train_labeller(project.index, replace(project.unlabelled(["Rule"]), finished={"0"}))


def test_figures_come_from_unseen_documents_so_random_labels_score_by_chance(project):
    labels = project.labels(40, changes=scrambled(range(480)))
    evaluation = train_labeller(project.index, labels).evaluation
    assert evaluation.accuracy < 0.45
    assert evaluation.calibration_error < 0.1


def test_assisted_documents_make_figures_optimistic_and_are_left_out_of_the_blind_ones(project):
    labels = project.labels(10, finished=True, changes={400: "Rule"})
    plain = train_labeller(project.index, labels).evaluation
    assert (plain.documents, plain.sentences, plain.macro_f1, plain.optimistic) == (10, 120, 1, False)
    assert plain.labels["Rule"] == LabelFigures(1, 1, 1, project.truth[:120].count("Rule"))
    mixed = json.loads(
        json.dumps(asdict(train_labeller(project.index, replace(labels, assisted=set("012"))).evaluation))
    )
    assert (mixed["optimistic"], mixed["documents"], mixed["unassisted"]["documents"]) == (True, 10, 7)
    assert train_labeller(project.index, replace(labels, assisted=labels.finished)).evaluation.unassisted is None


def test_a_guess_on_a_deliberate_blank_costs_precision():
    figures = measure(["A", "B"], np.array([0, 0, 1, 2]), np.array([0, 1, 1, 0]), np.full(4, 0.75), 1)
    assert figures.labels == {"A": LabelFigures(0.5, 0.5, 0.5, 2), "B": LabelFigures(0.5, 1, 2 / 3, 1)}
    assert (figures.macro_f1, figures.accuracy) == (pytest.approx(7 / 12), 0.5)


def test_over_and_under_confidence_do_not_cancel():
    assert calibration_error(np.array([0.75, 0.25]), np.array([False, True])) == 0.75


@pytest.mark.parametrize("count", [8, 10, 20])
def test_a_model_as_good_as_the_incumbent_is_not_worse(project, labeller, count):
    assert not train_labeller(project.index, project.labels(count), incumbent=labeller).worse


def test_the_incumbent_gains_nothing_from_having_seen_noisy_labels(project):
    labels = project.labels(20, changes=scrambled(range(0, 240, 2)))
    assert not train_labeller(project.index, labels, incumbent=train_labeller(project.index, labels).labeller).worse


def test_a_model_spoiled_by_scrambled_labels_is_worse(project, labeller):
    training = train_labeller(project.index, project.labels(10, changes=scrambled(range(120))), incumbent=labeller)
    assert training.worse
    assert "Macro-F1 on 10 unseen documents" in training.reason


def test_a_model_that_reliably_loses_on_the_same_labels_is_worse():
    random = Random(0)
    vocabulary = [(f"term{''.join(random.sample('abcdefghij', 6))}", random.choice("AB")) for _ in range(60)]
    project = Project(
        [[(f"{word} {filler(random, 1)}", label) for word, label in random.sample(vocabulary, 10)] for _ in range(60)]
    )
    incumbent = train_labeller(project.index, project.labels(60)).labeller
    training = train_labeller(project.index, project.labels(10), incumbent=incumbent)
    assert training.worse
    assert "consistency audit" in training.reason


def test_corrected_labels_replace_the_model_that_learned_the_mistakes(project):
    stale = train_labeller(project.index, project.labels(10, changes=scrambled(range(120)))).labeller
    assert not train_labeller(project.index, project.labels(10), incumbent=stale).worse


def test_a_new_labelling_scheme_replaces_the_old_model(project, labeller):
    by_place = {row: "Opening" if row % 12 < 6 else "Closing" for row in range(120)}
    assert not train_labeller(project.index, project.labels(10, changes=by_place), incumbent=labeller).worse


def test_a_large_project_is_sampled_without_losing_a_rare_label(project, monkeypatch):
    for name, value in {"MAX_EXAMPLES": 100, "MAX_ROWS": 60, "PIECE": 12}.items():
        monkeypatch.setattr(sampling, name, value)
    labels = project.labels(36, changes={333: "Rare"})
    sample = sampling.Sample.draw(project.index, Examples.from_labels(project.index, labels))
    assert len(sample.examples.rows) == 96
    assert 333 in sample.examples.rows
    assert trained_accuracy(project, 36) == 1


def test_a_saved_labeller_gives_the_same_answers_and_holds_no_text(project, labeller, tmp_path):
    labeller.save(tmp_path)
    before, after = (
        Suggester(project.index, project.labels(10), model).suggest("20")
        for model in (labeller, Labeller.load(tmp_path))
    )
    assert before == after
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"witness" not in stored.replace(b"\0", b"")
    next(tmp_path.rglob("*.npy")).write_bytes(b"")
    with pytest.raises(DamagedArtefactError):
        Labeller.load(tmp_path)


def test_beliefs_follow_documents_and_names_into_another_index(project, labeller, tmp_path):
    Beliefs.compute(labeller, project.index).save(tmp_path)
    stored = Beliefs.load(tmp_path)
    later = Project([*rulings(1, seed=1), rulings(40)[30]], keys=["new", "30"])
    labels = later.labels(1, changes={0: "Added"})
    aligned = stored.aligned(later.index, labels)
    assert aligned[0].tolist() == [1, 0, 0, 0]
    assert [labels.names[code] for code in aligned[12:].argmax(axis=1)] == later.truth[12:]
    assert not stored.aligned(later.index, later.unlabelled(labels.names))[:12].any()

    updated = Beliefs.compute(labeller, later.index, stored)
    assert set(updated.documents) == {"new", "30"}
    assert updated.documents["30"] is stored.documents["30"]
    retrained = Beliefs.compute(replace(labeller, identity="other"), later.index, stored)
    assert retrained.documents["30"] is not stored.documents["30"]


def test_a_corpus_keeps_its_given_labels_and_gains_the_rest(project):
    given = ["Odd", *(label if row % 3 == 0 else None for row, label in enumerate(project.truth[1:], 1))]
    found = label_corpus(LabelledCorpus(project.documents, given), HashingEncoder())
    assert [one.label for one in found] == ["Odd", *project.truth[1:]]
    assert found[0].score == 1
