"""The labeller beside its baselines, over five folds by document and several amounts of training."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from glossator_models.documents import LabelledCorpus
from glossator_models.encoders import Encoder
from glossator_models.errors import InputError
from glossator_models.index import SentenceIndex
from glossator_models.labeller import Figures, train_labeller
from glossator_models.labeller.assessment import measure
from glossator_models.labeller.corpus import suggest_rows
from glossator_models.labeller.examples import Floats, Ints, rows_of
from glossator_models.labels import UNLABELLED, Labels
from glossator_models.progress import Progress, no_progress

FOLDS = 5
VOTERS = 10
# Of the training documents. With 50 documents these are 5, 8, 20 and 40.
SHARES = (0.125, 0.2, 0.5, 1.0)

Guesses = tuple[Ints, Floats]
"""A label code and a score for each row asked about."""


@dataclass(frozen=True)
class Benchmark:
    """An indexed corpus with its true labels. `keys` are the documents that have any, in file order."""

    index: SentenceIndex
    labels: Labels
    keys: Sequence[str]

    @classmethod
    def from_corpus(cls, corpus: LabelledCorpus, encoder: Encoder, progress: Progress = no_progress) -> "Benchmark":
        labels = Labels.from_names(corpus.labels)
        owners = [document.key for document in corpus.documents for _ in document.sentences]
        keys = list(dict.fromkeys(key for key, label in zip(owners, corpus.labels, strict=True) if label is not None))
        if len(keys) < FOLDS or len(labels.names) < 2:
            raise InputError(
                f"The corpus has {len(labels.names)} label(s) in {len(keys)} document(s). "
                f"A measurement needs at least 2 labels, and {FOLDS} documents with labels."
            )
        return cls(SentenceIndex.from_documents(corpus.documents, encoder, progress), labels, keys)

    def folds(self) -> Iterator[tuple[list[str], list[str]]]:
        """Each fold's training documents, shuffled so that the first few are a fair sample, and its test documents."""
        for fold in range(FOLDS):
            training = [key for number, key in enumerate(self.keys) if number % FOLDS != fold]
            Random(fold).shuffle(training)
            yield training, list(self.keys[fold::FOLDS])

    def labelled_rows(self, keys: Sequence[str]) -> Ints:
        rows = rows_of(self.index, keys)
        labelled: Ints = rows[self.labels.codes[rows] != UNLABELLED]
        return labelled

    def only(self, keys: Sequence[str]) -> Labels:
        """The labels of these documents, and no others."""
        codes = np.full_like(self.labels.codes, UNLABELLED)
        rows = rows_of(self.index, keys)
        codes[rows] = self.labels.codes[rows]
        return Labels(self.labels.names, codes)

    def truth(self, keys: Sequence[str]) -> Ints:
        return self.labels.codes[self.labelled_rows(keys)].astype(np.int64)


@dataclass(frozen=True)
class CurvePoint:
    """A method trained on so many `documents` in each fold, with the folds' predictions pooled."""

    method: str
    documents: int
    figures: Figures
    fold_macro_f1: list[float | None]


def learning_curve(
    benchmark: Benchmark, sizes: Sequence[int] = (), progress: Progress = no_progress
) -> list[CurvePoint]:
    """`sizes` are numbers of training documents; one beyond what a fold has means all of them."""
    most = max(len(training) for training, _ in benchmark.folds())
    chosen = sorted({min(size, most) for size in sizes} or {max(1, round(most * share)) for share in SHARES})
    names = benchmark.labels.names
    points: list[CurvePoint] = []
    for size in chosen:
        for name, method in METHODS.items():
            folds: list[tuple[Ints, Ints, Floats]] = []
            for training, test in benchmark.folds():
                progress("Evaluating", FOLDS * len(points) + len(folds), FOLDS * len(METHODS) * len(chosen))
                folds.append((benchmark.truth(test), *method(benchmark, training[:size], test)))
            truth, guesses, scores = map(np.concatenate, zip(*folds, strict=True))
            pooled = measure(names, truth, guesses, scores, len(benchmark.keys))
            points.append(CurvePoint(name, size, pooled, [measure(names, *fold, 0).macro_f1 for fold in folds]))
    return points


def glossator_guesses(benchmark: Benchmark, training: Sequence[str], test: Sequence[str]) -> Guesses:
    """What `glossator label` answers."""
    labels = benchmark.only(training)
    found = suggest_rows(benchmark.index, labels, train_labeller(benchmark.index, labels).labeller, test)
    suggestions = [found[row] for row in benchmark.labelled_rows(test).tolist()]
    codes = [labels.names.index(suggestion.label) for suggestion in suggestions]
    return np.array(codes), np.array([suggestion.score for suggestion in suggestions], np.float32)


def stock_guesses(benchmark: Benchmark, training: Sequence[str], test: Sequence[str]) -> Guesses:
    """The recipe of Label Studio's `sklearn_text_classifier` example."""
    from sklearn.dummy import DummyClassifier
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    known, asked = ([*map(benchmark.index.text, benchmark.labelled_rows(keys).tolist())] for keys in (training, test))
    truth = benchmark.truth(training)
    words = TfidfVectorizer(ngram_range=(1, 3), token_pattern=r"\w+")
    model = make_pipeline(words, LogisticRegression(C=10)) if len(set(truth)) > 1 else DummyClassifier()
    probabilities = model.fit(known, truth).predict_proba(asked)
    return model.classes_[probabilities.argmax(axis=1)], probabilities.max(axis=1)


def vote_guesses(benchmark: Benchmark, training: Sequence[str], test: Sequence[str]) -> Guesses:
    """The commonest label among the ten nearest labelled sentences."""
    index, codes = benchmark.index, benchmark.only(training).codes
    rows, _ = index.nearest(index.vectors(benchmark.labelled_rows(test)), VOTERS, codes != UNLABELLED)
    votes = (np.eye(len(benchmark.labels.names), dtype=np.float32)[codes[rows]] * (rows >= 0)[..., None]).sum(axis=1)
    return votes.argmax(axis=1), votes.max(axis=1) / votes.sum(axis=1)


METHODS: dict[str, Callable[[Benchmark, Sequence[str], Sequence[str]], Guesses]] = {
    "glossator": glossator_guesses,
    "stock backend": stock_guesses,
    "neighbour vote": vote_guesses,
}
