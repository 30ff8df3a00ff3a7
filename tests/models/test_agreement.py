from collections import Counter

import krippendorff
import numpy as np
import pytest

from glossator_models.agreement import ENOUGH, measure_agreement


def test_alpha_is_the_librarys_for_each_label_and_for_all_with_two_or_three_annotators():
    choices = ["A", "B", "C", None]
    generator = np.random.default_rng(0)
    truth = generator.choice(4, 300, p=[0.5, 0.25, 0.15, 0.1])
    given = np.where(generator.random((3, 300)) < 0.25, generator.integers(0, 4, (3, 300)), truth).astype(float)
    given[2, 100:] = np.nan
    units = Counter(tuple(choices[int(code)] for code in unit if not np.isnan(code)) for unit in given.T)

    found = measure_agreement(units, ["A", "B", "C"])

    assert found.alpha == pytest.approx(krippendorff.alpha(given, level_of_measurement="nominal"))
    for code, name in enumerate("ABC"):
        binary = np.where(np.isnan(given), np.nan, given == code)
        assert found.labels[name].alpha == pytest.approx(krippendorff.alpha(binary, level_of_measurement="nominal"))


def test_a_sentence_that_one_person_left_blank_is_a_disagreement():
    found = measure_agreement({("A", "A"): 30, ("A", None): 4, ("B", "A"): 2, (None, None): 9}, ["A", "B"])

    assert (found.sentences, found.agreed) == (36, 30)
    assert found.labels["A"].instead == {None: 4, "B": 2}
    # Of 90 values 66 are A, and 6 sentences are split over it.
    assert found.labels["A"].alpha == pytest.approx(1 - 89 * 6 / (66 * 24))


def test_there_is_no_alpha_from_too_few_sentences_or_from_a_single_choice():
    found = measure_agreement({("A", "A"): ENOUGH, ("B", "B"): ENOUGH - 1}, ["A", "B", "C"])

    assert [label.alpha for label in found.labels.values()] == [1, None, None]
    assert measure_agreement({("A", "A"): 100}, ["A"]).alpha is None
    assert measure_agreement({}, ["A"]).alpha is None
