"""The baselines: what one would run without Glossator."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from glossator_models.encoders.hub import model_files


def encoder() -> Callable[[Sequence[str]], Any]:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(model_files("intfloat/e5-small-v2"))).encode


def index(sentences: Sequence[str]) -> None:
    from annoy import AnnoyIndex

    vectors = encoder()(sentences)
    forest = AnnoyIndex(vectors.shape[1], "angular")
    for row, vector in enumerate(vectors):
        forest.add_item(row, vector)
    forest.build(50)


def trainer() -> Callable[[Sequence[str], Sequence[str]], Any]:
    """The recipe of Label Studio's `sklearn_text_classifier` example, which retrains in the request."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    return make_pipeline(TfidfVectorizer(ngram_range=(1, 3)), LogisticRegression(C=10)).fit


def masks(cases: Sequence[Any]) -> list[tuple[int, int]]:
    """Of each view, the sentence that `bert-score` finds closest to a sentence of the facts."""
    import bert_score

    from glossator_models.sentences import split_sentences

    model, chosen = str(model_files("google-bert/bert-base-chinese")), []
    for case in cases:
        pairs = list(product(split_sentences(case.view), split_sentences(case.facts)))
        views = [case.view[start:end] for (start, end), _ in pairs]
        facts = [case.facts[start:end] for _, (start, end) in pairs]
        f1 = bert_score.score(views, facts, model_type=model, num_layers=8)[2]
        chosen.append(pairs[f1.argmax()][0])
    return chosen
