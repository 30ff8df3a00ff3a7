"""Simple ways to propose a sentence, which a reviser has to beat. None checks names or amounts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from glossator_models.revision.cases import Pair
from glossator_models.revision.words import words
from glossator_models.sentences import split_sentences

CONSENSUS = 20


def first_sentence(text: str) -> str:
    return next((text[start:end] for start, end in split_sentences(text)), "")


def nearest_case(training: Sequence[Pair], test: Sequence[Pair]) -> list[str]:
    """The removed sentence of the training case that is most alike by TF-IDF."""
    return [training[row].sentence or "" for row in _case_likeness(training, test).argmax(axis=1)]


def consensus(training: Sequence[Pair], test: Sequence[Pair], marked: bool) -> list[str]:
    """Among the nearest cases' removed sentences, the one that shares most words with the others.

    If the gap is `marked`, cases are matched also on the sentences before and after it.
    """
    likeness = _case_likeness(training, test)
    if marked:
        theirs, ours = ([_around_gap(pair) for pair in pairs] for pairs in (training, test))
        for side in (0, 1):
            likeness += _likeness([texts[side] for texts in theirs], [texts[side] for texts in ours]) / 2
    sentences = [pair.sentence or "" for pair in training]
    bags = CountVectorizer(analyzer=_terms, binary=True).fit_transform(sentences)
    chosen = []
    for rows in np.argsort(-likeness, axis=1, kind="stable")[:, :CONSENSUS]:
        shared = (bags[rows] @ bags[rows].T).toarray()
        sizes = shared.diagonal()
        chosen.append(sentences[rows[(shared / np.add.outer(sizes, sizes)).sum(axis=1).argmax()]])
    return chosen


def _case_likeness(training: Sequence[Pair], test: Sequence[Pair]) -> NDArray[np.float32]:
    return _likeness(*([f"{pair.facts}\n{pair.draft}" for pair in pairs] for pairs in (training, test)))


def _likeness(training: Sequence[str], test: Sequence[str]) -> NDArray[np.float32]:
    vectoriser = TfidfVectorizer(analyzer=_terms, sublinear_tf=True, dtype=np.float32)
    theirs = vectoriser.fit_transform(training)
    return np.asarray((vectoriser.transform(test) @ theirs.T).toarray())


def _terms(text: str) -> list[str]:
    """The words; the start and the end of a draft, where there are none, are alike too."""
    return words(text) or [""]


def _around_gap(pair: Pair) -> tuple[str, str]:
    before = pair.draft[: pair.position]
    spans = split_sentences(before)
    return before[spans[-1].start :] if spans else "", first_sentence(pair.draft[pair.position :])
