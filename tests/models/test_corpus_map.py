from itertools import product

import numpy as np
import pytest

from glossator_models.corpus_map import NO_CLUSTER, draw_map, typical_words
from glossator_models.documents import Document
from glossator_models.index import SentenceIndex
from tests.fakes import HashingEncoder

FRAMES = (
    "The landlord withheld the deposit for the {} in the {}.",
    "A physician diagnosed chronic pain after a {} accident near some {}.",
    "Costs follow event unless {} or {} justify another order.",
)
THINGS = list(
    product(("carpet", "window", "boiler", "fence", "stove", "lamp"), ("hall", "yard", "attic", "shed", "loft"))
)
TEXTS = [frame.format(*things) for frame in FRAMES for things in THINGS]


def index_of(texts):
    return SentenceIndex.from_documents([Document(str(n), [text]) for n, text in enumerate(texts)], HashingEncoder())


def test_sentences_of_a_kind_lie_together_and_the_most_repeated_make_the_first_cluster():
    index = index_of([*TEXTS, *[TEXTS[-1]] * 50, "12.", "* * *"])

    drawn = draw_map(index, index.live, ~index.live)

    assert sorted(index.text(row) for row in drawn.rows) == sorted(TEXTS)
    assert drawn.places.min() >= -1e-6 and drawn.places.max() <= 1 + 1e-6
    kinds = np.array([TEXTS.index(index.text(row)) // len(THINGS) for row in drawn.rows])
    assert all(len(set(kinds[drawn.clusters == cluster])) == 1 for cluster in set(drawn.clusters))
    assert (drawn.weights.max(), drawn.clusters[drawn.weights.argmax()]) == (51, 0)


def test_a_large_corpus_is_sampled_with_its_labelled_sentences_and_without_hidden_ones():
    index = index_of(TEXTS)
    rows = np.arange(index.size)

    drawn = draw_map(index, rows >= 10, np.isin(rows, [3, 20, 50, 80]), size=16)

    assert 13 <= len(drawn.rows) <= 16
    assert {20, 50, 80} <= set(drawn.rows) and drawn.rows.min() >= 10
    assert drawn.weights.sum() == 13


@pytest.mark.parametrize("count", [0, 1, 4, 5])
def test_a_handful_of_sentences_get_distinct_places(count):
    index = index_of(TEXTS[:6])

    drawn = draw_map(index, np.arange(6) < count, ~index.live)

    assert len({tuple(place) for place in drawn.places if np.isfinite(place).all()}) == count


def test_clusters_are_named_by_words_that_set_them_apart_in_english_and_chinese():
    texts = [
        *(f"The tribunal saw that the deposit was withheld for the {thing} in 2020." for thing in ("hall", "yard")),
        *(f"The tribunal saw records, and a record of {thing}." for thing in ("pain", "sleep")),
        "被告应当偿还借款及利息。",
        "甲的借款和利息已经到期。",
        "The tribunal rose.",
    ]

    names = typical_words(texts, [0, 0, 1, 1, 2, 2, NO_CLUSTER])

    assert list(names) == [0, 1, 2]
    assert names[0][:2] == ["deposit", "withheld"]
    assert [word for word in names[1] if word.startswith("record")] == ["records"]
    assert names[2][:2] == ["借款", "利息"]
