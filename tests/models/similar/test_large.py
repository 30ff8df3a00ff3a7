"""Search in an index large enough for Annoy and the shortlist, checked against scoring every row."""

import shutil

import numpy as np
import pytest

from glossator_models.documents import Document
from glossator_models.errors import DamagedArtefactError
from glossator_models.index import SentenceIndex, add_documents, compact, remove_documents
from glossator_models.similar import encode_query, similar_sentences, similar_to_each

WORDS = np.array([a + b + c for a in "bcdfghjklmnprst" for b in "aeiou" for c in "bcdfghjklmnprstvwxyz"])
TABLE = dict(zip(WORDS, np.random.default_rng(0).standard_normal((len(WORDS), 48), np.float32), strict=True))
LENGTH = 60
QUERIES = [7, 4_321, 9_000, 15_555, 20_999, 21_500]


class TableEncoder:
    name = "table"

    def encode(self, sentences):
        vectors = np.array([sum(TABLE[word] for word in text.split()) for text in sentences])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def make_document(number):
    """Three sections, each with a few words of its own; a topic throughout; and one formula in many copies."""
    random = np.random.default_rng(number)
    section = np.arange(LENGTH)[:, None] * 3 // LENGTH
    style = section * 30 + random.integers(30, size=(LENGTH, 2))
    topic = random.choice(random.integers(100, len(WORDS), 12), (LENGTH, 3))
    chance = random.integers(100, len(WORDS), (LENGTH, 3))
    sentences = [" ".join(words) for words in WORDS[np.hstack([style, topic, chance])]]
    sentences[7::10] = ["bab bac bad"] * 6
    return Document(str(number), sentences)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    for numbers in (range(300), range(300, 350)):
        add_documents(folder, map(make_document, numbers), TableEncoder())
    compact(folder)
    add_documents(folder, map(make_document, range(350, 365)), TableEncoder())
    remove_documents(folder, ["3"])
    return folder


@pytest.fixture(scope="module")
def index(folder):
    return SentenceIndex.open(folder)


def test_annoy_serves_once_there_are_20_000_sentences_and_finds_close_ones(index):
    assert [(segment.size, bool(segment.forest)) for segment in index.segments] == [(21_000, True), (900, False)]
    for row in QUERIES[1:]:
        vector = TableEncoder().encode([index.text(row) + " bab"])[0]
        assert index.roughly_nearest(vector, 5)[0] == row


def test_nearest_is_exact(index):
    vectors = index.vectors(range(index.size))
    allowed = np.arange(index.size) % 3 == 0
    cosines = np.where(allowed & index.live, vectors[QUERIES] @ vectors.T, -1)
    rows, found = index.nearest(vectors[QUERIES], 10, allowed)
    assert found == pytest.approx(-np.sort(-cosines)[:, :10], abs=1e-4)
    assert found == pytest.approx(np.take_along_axis(cosines, rows, 1), abs=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"distinct": True},
        {"allowed": np.arange(21_900) % 11 == 0},
        {"containing": "TUZ"},
        {"containing": "ba", "distinct": True},
        {"beliefs": np.random.default_rng(0).dirichlet([0.3] * 4, 21_900).astype(np.float32)},
    ],
    ids=["plain", "distinct", "few allowed", "rare phrase", "common phrase", "beliefs"],
)
def test_the_shortlist_finds_what_scoring_every_row_finds(index, options):
    hits = []
    for query in [*QUERIES, encode_query("bab tuz sil", TableEncoder())]:
        found, exact = (similar_sentences(index, query, exhaustive=full, **options) for full in (False, True))
        assert len(found) == len(exact) == 20
        assert all(index.live[row] and options.get("containing", "").lower() in index.text(row) for row, _ in found)
        hits += [score >= exact[-1].score for _, score in found]
    assert np.mean(hits) >= 0.98


def test_a_batch_gives_what_single_queries_give(index):
    for row, found in zip(QUERIES, similar_to_each(index, np.array(QUERIES)), strict=True):
        assert dict(found) == pytest.approx(dict(similar_sentences(index, row)), abs=2e-4)


def test_sentences_of_the_same_section_are_preferred_to_those_on_the_same_topic(index):
    queries = np.arange(6_001, 9_000, 50)

    def precision(rows):
        return np.mean(np.array(rows) % LENGTH // 20 == (queries % LENGTH // 20)[:, None])

    ours = precision([[row for row, _ in found] for found in similar_to_each(index, queries)])
    assert ours > 0.9
    assert ours > precision(index.nearest(index.vectors(queries), 21)[0][:, 1:]) + 0.3


def test_a_truncated_forest_is_reported_as_damage(folder, tmp_path):
    [forest] = shutil.copytree(folder, tmp_path / "copy").rglob("*.annoy")
    forest.write_bytes(forest.read_bytes()[:4096])
    with pytest.raises(DamagedArtefactError):
        SentenceIndex.open(tmp_path / "copy")
