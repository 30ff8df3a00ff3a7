import pytest

from glossator_models.labeller import Suggester, train_labeller
from glossator_models.labeller.examples import Examples
from tests.rulings import Project, rulings


@pytest.mark.parametrize(
    ("marks", "read_as"),
    [
        ("......A....B......", "------A----B------"),
        ("AAAAAA......AAAAAA", "AAAAAA------AAAAAA"),
        ("......ABAB.BABA....", "......ABAB-BABA...."),
        ("ABAB...ABAB", "ABAB---ABAB"),
    ],
)
def test_blanks_are_deliberate_unless_they_are_long_stretches_beside_thorough_labelling(marks, read_as):
    project = Project([[(f"Sentence {at}", mark.strip(".") or None) for at, mark in enumerate(marks)]])
    examples = Examples.from_labels(project.index, project.labels(1, finished=True))
    found = dict(zip(examples.rows.tolist(), ([*examples.names, "-"][code] for code in examples.codes), strict=True))
    assert "".join(found.get(row, ".") for row in range(len(marks))) == read_as
    assert len(Examples.from_labels(project.index, project.labels(1)).rows) == len(marks.replace(".", ""))


@pytest.mark.parametrize("trained", [False, True])
def test_where_people_mark_only_key_sentences_only_those_are_suggested(trained):
    project = Project(rulings(16))
    labels = project.labels(12, rename={"Evidence": None, "Rule": None}, finished=True)
    model = train_labeller(project.index, labels).labeller if trained else None
    found = project.suggestions(Suggester(project.index, labels, model), 12)
    shown = [label for one, label in found if one.confident]
    assert {one.label for one, _ in found} == set(shown) == {"Finding"}
    if trained:
        assert len(shown) == sum(label == "Finding" for _, label in found)


def test_a_half_that_people_passed_over_does_not_silence_the_labeller():
    project = Project(rulings(12, length=24))
    passed_over = [row for row in range(8 * 24) if (row % 24 < 12) == (row // 24 % 2)]
    labels = project.labels(8, changes=dict.fromkeys(passed_over), finished=True)
    found = project.suggestions(Suggester(project.index, labels, train_labeller(project.index, labels).labeller), 8)
    assert all(one.confident and one.label == label for one, label in found)
