"""The ways of listing similar sentences that `evaluation.similar` compares."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer

from glossator_models.documents import Document, Vectors
from glossator_models.encoders import Encoder
from glossator_models.index import SentenceIndex
from glossator_models.index.nearest import best_places
from glossator_models.index.texts import Mask, Rows
from glossator_models.labels import Labels
from glossator_models.progress import Progress
from glossator_models.similar import similar_to_each
from glossator_models.similar.corpus import learn_beliefs
from glossator_models.similar.scoring import coordinates
from glossator_models.similar.search import query_masks

# scikit-learn's own pattern, except that a Chinese character is a word.
_WORD = r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]{2,}"

Lister = Callable[[Rows, int, Mask, bool], Iterator[Sequence[int] | Rows]]
"""From the queries, a length, the rows allowed and whether to leave out a query's document, a list per query."""


@dataclass(frozen=True)
class Method:
    """`points` places each sentence for the plot. `lister` is given the labels that the method may learn from."""

    name: str
    points: Vectors | csr_array
    lister: Callable[[Labels], Lister]


def methods(
    documents: Sequence[Document], default: Encoder, others: Sequence[Encoder], progress: Progress
) -> list[Method]:
    """Random order, TF-IDF, the plain cosine of each encoder, and Glossator's own ranking on `default`."""
    index = SentenceIndex.from_documents(documents, default, progress)
    rows = np.arange(index.size)
    texts = [text for document in documents for text in document.sentences]
    noise = np.random.default_rng(0).standard_normal((index.size, 64), np.float32)
    # The last text is there so that a corpus with no word at all still has a vocabulary.
    tfidf = TfidfVectorizer(token_pattern=_WORD, dtype=np.float32).fit_transform([*texts, "word"])[:-1]
    plain = {
        "random": noise / np.linalg.norm(noise, axis=1, keepdims=True),
        "tf-idf": csr_array(tfidf),
        **{encoder.name: encoder.encode(texts) for encoder in others},
        default.name: index.vectors(rows),
    }

    def by_cosine(name: str, points: Vectors | csr_array) -> Method:
        return Method(name, points, lambda labels: partial(_by_cosine, index, points))

    def ours(labels: Labels) -> Lister:
        return partial(_ours, index, learn_beliefs(index, labels, progress))

    return [*map(by_cosine, plain, plain.values()), Method("glossator", coordinates(index), ours)]


def _by_cosine(
    index: SentenceIndex, points: Vectors | csr_array, rows: Rows, top: int, allowed: Mask, other_documents: bool
) -> Iterator[Rows]:
    for batch, masks in query_masks(index, rows, allowed, other_documents):
        queries = points[batch].toarray() if isinstance(points, csr_array) else points[batch]
        cosines = np.where(masks, (points @ queries.T).T, -np.inf)
        for mask, places in zip(masks, best_places(cosines, top), strict=True):
            yield places[mask[places]]


def _ours(
    index: SentenceIndex, beliefs: Vectors | None, rows: Rows, top: int, allowed: Mask, other_documents: bool
) -> Iterator[list[int]]:
    for found in similar_to_each(index, rows, top, other_documents=other_documents, allowed=allowed, beliefs=beliefs):
        yield [row for row, _ in found]
