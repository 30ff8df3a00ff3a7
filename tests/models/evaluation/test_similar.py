import numpy as np
import pytest

from glossator_models.documents import Document, LabelledCorpus
from glossator_models.errors import InputError
from glossator_models.evaluation.similar import Trial
from glossator_models.evaluation.similar_methods import Method, methods
from glossator_models.progress import no_progress
from tests.fakes import HashingEncoder

DOCUMENTS = [
    Document(str(number), [f"Rent unpaid {'x' * size}" for size in range(5)] + [f"Appeal dismissed {number}"])
    for number in range(6)
]
CORPUS = LabelledCorpus(DOCUMENTS, (["fact"] * 5 + ["order"]) * 6)


def test_precision_and_chains_are_those_of_the_paper():
    tfidf = methods(DOCUMENTS, HashingEncoder(), [], no_progress)[1]
    own, other, taught, untaught = Trial(CORPUS).score(tfidf)
    # A fact has 29 others, and 25 in other documents. An order has 5. A chain counts its query.
    assert (own.method, own.queries, own.per_label) == ("tf-idf", 36, {"fact": 1, "order": 0.25})
    assert (own.precision_at_20, own.longest_chain, own.mean_chain) == (0.875, 30, 26)
    assert (other.setting, other.longest_chain) == ("other-documents", 26)
    assert (taught.queries, taught.longest_chain, untaught.longest_chain) == (24, 26, 16)


def test_a_method_is_given_only_the_labels_of_every_fifth_document_and_is_not_tested_on_them():
    calls = []

    def lister(labels):
        def listing(rows, top, allowed, other_documents):
            calls.append((set(np.flatnonzero(labels.codes >= 0) // 6), set(rows // 6)))
            return ([] for _ in rows)

        return listing

    assert list(Trial(CORPUS).score(Method("spy", None, lister))) == []
    assert calls == [(set(), set(range(6)))] * 2 + [({0, 5}, {1, 2, 3, 4})] * 2


def test_a_corpus_without_two_labels_is_refused():
    with pytest.raises(InputError, match="two different"):
        Trial(LabelledCorpus(DOCUMENTS, [None] * 36))
