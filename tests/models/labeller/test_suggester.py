import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from glossator_models.errors import InputError
from glossator_models.index import SentenceIndex, add_documents, remove_documents
from glossator_models.labeller import Suggester, train_labeller
from glossator_models.labeller.examples import Examples
from glossator_models.labeller.neighbours import NeighbourSearch
from tests.fakes import HashingEncoder
from tests.rulings import Project, filler, rulings

SENTENCE = "The witness testified about the leaking roof of the old barn and the rotten beams beneath it."
NEAR_TWIN = "The witness testified about the leaking roof of the old shed and the rotten beams beneath it."


@pytest.fixture(scope="module")
def project():
    """Row 0 has a twin and a near-twin at the start of document 11, which is never labelled."""
    documents = rulings(12)
    documents[0][0] = documents[11][0] = (SENTENCE, "Evidence")
    documents[11][1] = (NEAR_TWIN, "Evidence")
    return Project(documents)


@pytest.fixture(scope="module")
def labeller(project):
    return train_labeller(project.index, project.labels(8)).labeller


def verdicts(suggester, key="11", count=2):
    return [(found.label, found.confident) for found in suggester.suggest(key).sentences[:count]]


def test_without_labels_nothing_is_suggested(project, labeller):
    for model in (None, labeller):
        found = Suggester(project.index, project.unlabelled(["Rule"]), model).suggest("0")
        assert [(one.label, one.confident) for one in found.sentences] == [(None, False)] * 12
        assert found.score == 0


def test_a_trained_labeller_labels_unseen_documents_confidently(project, labeller):
    found = project.suggestions(Suggester(project.index, project.labels(8), labeller), 8)
    assert all(one.label == label and one.confident is True for one, label in found)


@pytest.mark.parametrize("trained", [False, True])
def test_one_label_is_enough_for_twins_and_near_twins_and_for_nothing_else(project, trained):
    labels = project.labels(0, changes={0: "Roof"})
    model = train_labeller(project.index, labels).labeller if trained else None
    assert verdicts(Suggester(project.index, labels, model), count=12) == [("Roof", True)] * 2 + [("Roof", False)] * 10


@pytest.mark.parametrize("label", ["Rule", "Brand new"])
def test_a_correction_counts_at_once_and_still_after_training(project, labeller, label):
    labels = project.labels(8, changes={0: label})
    for model in (labeller, train_labeller(project.index, labels).labeller):
        suggester = Suggester(project.index, labels, model)
        assert verdicts(suggester) == [(label, True)] * 2
        assert project.accuracy(suggester, 8) == 46 / 48


def test_a_correction_outvotes_the_copies_that_the_model_learned():
    project = Project([[(SENTENCE, "Evidence"), *rows] for rows in rulings(12)])
    model = train_labeller(project.index, project.labels(11)).labeller
    assert verdicts(Suggester(project.index, project.labels(11, changes={0: "Rule"}), model), count=1) == [
        ("Rule", True)
    ]


@pytest.mark.parametrize("rename", [{"Rule": "Law"}, {"Rule": "Finding", "Finding": "Rule"}, {"Rule": "Finding"}])
def test_renamed_swapped_and_merged_labels_need_no_training(project, labeller, rename):
    found = project.suggestions(Suggester(project.index, project.labels(8, rename=rename), labeller), 8)
    assert all(one.label == rename.get(label, label) and one.confident for one, label in found)


def test_the_sentences_of_a_removed_label_are_left_open(project, labeller):
    found = project.suggestions(Suggester(project.index, project.labels(8, rename={"Rule": None}), labeller), 8)
    assert all(one.label != "Rule" and one.confident == (label != "Rule") for one, label in found)


def test_neighbours_bear_the_suggested_label_and_come_from_other_documents(project, labeller):
    labels = project.labels(8)
    suggester = Suggester(project.index, labels, labeller)
    assert suggester.suggest("11").sentences[0].neighbours[0] == (0, 1.0)
    for found in suggester.suggest("3").sentences:
        assert {labels.name(row) for row, _ in found.neighbours} == {found.label}
        assert all(project.owners[row] != 3 for row, _ in found.neighbours)
        assert found.neighbours == sorted(found.neighbours, key=lambda neighbour: -neighbour.score)


def test_the_only_labelled_document_gets_no_support_from_itself(project):
    found = Suggester(project.index, project.labels(1), None).suggest("0").sentences
    assert [(one.neighbours, one.confident) for one in found] == [([], False)] * 12


def test_a_sampled_scan_still_finds_every_twin():
    project = Project(rulings(10) * 2)
    search = NeighbourSearch(project.index, Examples.from_labels(project.index, project.labels(10)), scanned=9)
    near = search.find(Examples.from_labels(project.index, project.labels(20)).rows[120:])
    assert near.rows[:, 0].tolist() == list(range(120))


def test_a_higher_precision_target_shows_fewer_and_better_suggestions():
    random = Random(0)
    documents = [
        [(f"{filler(random)}.", label) if random.random() < 0.5 else (text, label) for text, label in rows]
        for rows in rulings(60)
    ]
    project = Project(documents)
    labels = project.labels(30)
    model = train_labeller(project.index, labels).labeller
    shown = {}
    for target in (0.3, 0.8, 0.95):
        found = project.suggestions(Suggester(project.index, labels, model, target), 30)
        right = [one.label == label for one, label in found if one.confident]
        assert sum(right) / len(right) >= target - 0.03
        shown[target] = len(right)
    assert shown[0.3] > shown[0.8] > shown[0.95] > 120


def test_an_unfamiliar_document_scores_lowest_and_an_empty_one_highest():
    random = Random(0)
    project = Project([*rulings(9), [(f"Perhaps {filler(random)}?", None) for _ in range(5)], []])
    labels = project.labels(8)
    suggester = Suggester(project.index, labels, train_labeller(project.index, labels).labeller)
    familiar, strange, empty = (found.score for found in suggester.suggest_many(["8", "9", "10"]))
    assert strange < 0.7 < 0.9 < familiar < empty == 1


def test_a_few_lateral_batches_do_not_label_the_rest_of_the_corpus():
    random = Random(0)
    batches = [(SENTENCE, "Roof"), ("Costs are awarded to the respondent in the usual way for this hearing.", "Costs")]
    project = Project(
        [
            [*((f"{text} {filler(random, 1)}", label) for text, label in batches), *((text, None) for text, _ in rows)]
            for rows in rulings(25)
        ]
    )
    labels = project.labels(20)
    training = train_labeller(project.index, labels)
    found = project.suggestions(Suggester(project.index, labels, training.labeller), 20)
    assert all((one.label if one.confident else None) == label for one, label in found)
    assert training.evaluation.optimistic


def test_a_labeller_survives_removed_documents_and_renumbered_rows(project, labeller, tmp_path):
    reordered = Project([rulings(12)[number] for number in (9, 3, 2)], keys=["9", "3", "2"])
    add_documents(tmp_path, reordered.documents, HashingEncoder())
    remove_documents(tmp_path, ["3"])
    labels = reordered.labels(3, changes=dict.fromkeys(range(12)))
    found = Suggester(SentenceIndex.open(tmp_path), labels, labeller).suggest("9").sentences
    assert [one.label for one in found] == reordered.truth[:12]
    assert {int(reordered.owners[row]) for one in found for row, _ in one.neighbours} == {2}


def test_a_labeller_of_another_encoder_is_ignored(project, labeller):
    ignoring, without = (
        Suggester(project.index, project.labels(8), model).suggest("9")
        for model in (replace(labeller, encoder="other"), None)
    )
    assert ignoring == without


def test_a_percentage_is_refused_as_a_precision_target(project):
    with pytest.raises(InputError, match="between 0 and 1"):
        Suggester(project.index, project.labels(1), None, 80)


def test_importing_the_labeller_loads_no_training_library():
    script = "import sys, glossator_models.labeller; print({'sklearn', 'torch', 'scipy.optimize'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
