from glossator_models.audit import audit_labels
from glossator_models.labeller import sampling
from tests.rulings import Project, rulings

SENTENCE = "The statute requires that notice of the hearing be served on each party at least ten days before it opens."


def other_than(label):
    return "Rule" if label != "Rule" else "Finding"


def test_consistent_labels_raise_no_doubt():
    project = Project(rulings(10))
    assert audit_labels(project.index, project.labels(10)) == []
    assert audit_labels(project.index, project.labels(0)) == []


def test_wrong_labels_are_listed_with_the_right_one_even_outside_the_training_sample(monkeypatch):
    monkeypatch.setattr(sampling, "MAX_EXAMPLES", 240)
    monkeypatch.setattr(sampling, "PIECE", 12)
    project = Project(rulings(30))
    wrong = {row: other_than(project.truth[row]) for row in range(5, 360, 50)}
    doubts = audit_labels(project.index, project.labels(30, changes=wrong))
    assert {doubt.row: (doubt.label, doubt.kind) for doubt in doubts} == {
        row: (project.truth[row], "probable-error") for row in wrong
    }
    assert [doubt.score for doubt in doubts] == sorted((doubt.score for doubt in doubts), reverse=True)


def test_of_two_near_identical_sentences_only_the_likelier_mistake_is_listed():
    documents = rulings(10)
    documents[0][0], documents[1][0] = (SENTENCE, "Rule"), (SENTENCE.replace("opens", "starts"), "Evidence")
    project = Project(documents)
    doubts = audit_labels(project.index, project.labels(10))
    assert [(doubt.row, doubt.label, doubt.kind, doubt.other_row) for doubt in doubts] == [
        (12, "Rule", "near-identical", 0)
    ]


def test_the_odd_copy_out_is_found_within_one_document():
    project = Project([[(SENTENCE, label) for label in "AABA"]])
    assert [(doubt.row, doubt.label) for doubt in audit_labels(project.index, project.labels(1))] == [(2, "A")]


def test_a_label_that_has_only_just_come_into_use_is_not_doubted():
    project = Project(rulings(10))
    assert audit_labels(project.index, project.labels(10, changes={3: "New", 4: "New"})) == []
