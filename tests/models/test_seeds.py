import numpy as np
import pytest

from glossator_models.documents import Document
from glossator_models.index import SentenceIndex
from glossator_models.labeller import Suggester
from glossator_models.labels import Labels
from glossator_models.seeds import ROWS, Planner, correction, verdicts_on
from tests.fakes import HashingEncoder

RULE = "A landlord must return every deposit within thirty days"
DAMP = [
    f"The inspector found damp and mould on the north wall of flat {letter * 3}" for letter in "abcdefghijklmnopqrstuvw"
]
RENT = [f"Rent was paid late by standing order during that {season}" for season in ("spring", "summer", "winter")]
SENTENCES = [*["1."] * 40, *[RULE] * 30, *DAMP, *RENT, "Leave is refused"]


@pytest.fixture(scope="module")
def index():
    documents = [Document(str(number), [text]) for number, text in enumerate(SENTENCES)]
    return SentenceIndex.from_documents(documents, HashingEncoder())


def planner(index, labelled=None, barred=(), **options):
    labels = Labels.from_names([(labelled or {}).get(text) for text in SENTENCES])
    offerable = ~np.isin(SENTENCES, barred)
    return Planner(index, labels, offerable, suggester=Suggester(index, labels, None), **options)


def texts(review):
    return [SENTENCES[member.rows[0]] for member in review.members]


def test_with_no_labels_the_biggest_clusters_come_first_and_share_no_sentence(index):
    rule, damp, *rest = planner(index).most_promising(10)

    assert (texts(rule), len(rule.members[0].rows), rule.label) == ([RULE], 30, None)
    assert len(damp.members) == ROWS
    assert sorted(text for review in (damp, *rest) for text in texts(review)) == sorted(DAMP + RENT)


def test_labelled_and_barred_sentences_are_left_out_and_a_label_is_proposed(index):
    plan = planner(index, {RENT[0]: "Fact", RULE: "Rule"}, barred=[RENT[1]])
    review = plan.around(SENTENCES.index(RENT[2]))

    assert (texts(review), review.label) == ([RENT[2]], "Fact")
    assert plan.around(SENTENCES.index(RENT[0])) is None


def test_ticks_stop_where_the_chance_falls_below_the_precision_wanted(index):
    seed = SENTENCES.index(DAMP[0])
    chances = [member.chance for member in planner(index).around(seed).members]
    assert chances == sorted(chances, reverse=True)

    ticks = [member.ticked for member in planner(index, precision=chances[6]).around(seed).members]
    assert ticks == [True] * 7 + [False] * (ROWS - 7)
    assert sum(member.ticked for member in planner(index, shift=-6).around(seed).members) == 1


def test_the_correction_follows_the_verdicts_as_far_as_they_are_many():
    assert correction([]) == 0
    assert correction([(2.0, False), (2.0, True)] * 200) == pytest.approx(-2, abs=0.05)
    assert 0 < correction([(0.0, True)]) < 0.25


def test_blank_rows_are_verdicts_only_if_the_person_ticked_one_of_them():
    assert verdicts_on([True, True, False, False], [True, False, False, False]) == [True, False, None, None]
    assert verdicts_on([True, True, False, False], [True, False, False, True]) == [True, False, False, True]


@pytest.mark.parametrize(
    ("plain", "negated", "reworded"),
    [
        (RULE, RULE.replace("must", "must not"), RULE.replace("thirty", "ten")),
        ("房东应当在三十日内返还押金", "房东不应当在三十日内返还押金", "房东应当在三十日内返还全部押金"),
    ],
)
def test_a_near_copy_that_adds_or_drops_a_negation_is_listed_but_not_ticked(plain, negated, reworded):
    documents = [Document(text, [text]) for text in (plain, negated, reworded)]
    index, labels = SentenceIndex.from_documents(documents, HashingEncoder()), Labels.from_names([None] * 3)
    for seed, ticks in ((0, [True, False, True]), (1, [False, True, False])):
        plan = Planner(index, labels, np.ones(3, bool), suggester=Suggester(index, labels, None), shift=20)
        members = sorted(plan.around(seed).members, key=lambda member: member.rows[0])
        assert [member.ticked for member in members] == ticks
