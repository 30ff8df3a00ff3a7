"""Training the default reviser.

Every case is first looked at with precedents from the other folds only, so the trees learn from evidence as it
is for a new case.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, vstack

from glossator_models.progress import Progress
from glossator_models.revision.boosting import Table, Trees
from glossator_models.revision.cases import Pair
from glossator_models.revision.gaps import CUE_COLUMNS, Alignment, cues, gap_table, with_cue
from glossator_models.revision.learnt import Learnt, Question
from glossator_models.revision.precedents import Precedent, Precedents
from glossator_models.revision.reading import Floats, Reading, Sentence
from glossator_models.revision.writer import Writer, source

_FOLDS = 5
# Beyond this number the trees gain little, and further cases serve as precedents only.
_STUDIED_CASES = 3000
# With fewer examples than this, a model of the wording learns only noise.
_LEAST_FOR_WORDING = 40
_GAP_TREES = {"objective": "binary", "num_iterations": 250, "learning_rate": 0.04, "num_leaves": 15}
_GAP_TREES |= {"min_data_in_leaf": 40, "feature_fraction": 0.4, "lambda_l2": 20}
_TERM_TREES = {
    "objective": "binary",
    "num_iterations": 200,
    "learning_rate": 0.12,
    "num_leaves": 31,
    "extra_trees": True,
}
_TERM_TREES |= {"min_data_in_leaf": 200, "feature_fraction": 0.4, "lambda_l2": 50}


@dataclass(frozen=True)
class _Example:
    reading: Reading
    precedent: Precedent | None
    fold: int

    @classmethod
    def of(cls, pair: Pair, fold: int) -> "_Example":
        reading = Reading.of(pair.facts, pair.draft, pair.position)
        if pair.sentence is None or pair.position is None:
            return cls(reading, None, fold)
        return cls(reading, Precedent.of(pair.id, reading, pair.sentence, pair.position), fold)


@dataclass
class _Gaps:
    """Drafts and whole views, with the gap at which each lacks a sentence."""

    tables: list[Table] = field(default_factory=list)
    wording: list[csr_array] = field(default_factory=list)
    truth: list[Floats] = field(default_factory=list)
    folds: list[int] = field(default_factory=list)

    def add(self, reading: Reading, gap: int | None, fold: int, precedents: Precedents) -> Alignment:
        alignment = Alignment.of(reading, precedents, precedents.usable(set()))
        self.tables.append(gap_table(reading, precedents, alignment))
        self.wording.append(cues(reading))
        self.truth.append(1.0 * (np.arange(len(reading.draft) + 1) == gap))
        self.folds.append(fold)
        return alignment

    def fit(self) -> tuple[Floats, Trees]:
        sizes = [len(truth) for truth in self.truth]
        wording, truth, folds = vstack(self.wording), np.concatenate(self.truth), np.repeat(self.folds, sizes)
        cue = np.zeros(len(truth))
        for fold in set(self.folds):
            cue[folds == fold] = wording[folds == fold] @ _fit_cue(wording[folds != fold], truth[folds != fold])
        table = with_cue(Table.stack(self.tables), cue, sizes)
        return _fit_cue(wording, truth), Trees.fit(table, truth, len(sizes) // 2, _GAP_TREES)


@dataclass
class _Terms:
    """A sample of the term rows, which favours the likely and the true ones and is weighted to make up for that."""

    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))
    tables: list[Table] = field(default_factory=list)
    truth: list[Floats] = field(default_factory=list)
    weights: list[Floats] = field(default_factory=list)

    def add(self, question: Question, sentence: Sentence) -> None:
        truth = np.isin(question.terms, sentence.terms, assume_unique=True)
        chance = np.where(truth, 1, np.clip(3 * np.exp(question.table.prior), 0.12, 1))
        kept = self.random.random(len(truth)) < chance
        self.tables.append(question.table.rows(kept))
        self.truth.append(1.0 * truth[kept])
        self.weights.append(1 / chance[kept])

    def fit(self) -> Trees:
        if not self.tables:
            return Trees()
        truth, weights = np.concatenate(self.truth), np.concatenate(self.weights)
        return Trees.fit(Table.stack(self.tables), truth, len(self.tables), _TERM_TREES, weights)


def learn(pairs: Sequence[Pair], checkpoints: Path, progress: Progress) -> tuple[Precedents, Learnt]:
    ids = sorted({pair.id for pair in pairs}, key=lambda id: (crc32(id.encode(errors="replace")), id))
    order = {id: number for number, id in enumerate(ids)}
    examples = []
    # In the order of `ids`, so that a limit on the number of cases takes a fair sample.
    for pair in sorted(pairs, key=lambda pair: order[pair.id]):
        examples.append(_Example.of(pair, order[pair.id] % _FOLDS))
        progress("Reading cases", len(examples), len(pairs))

    gaps, terms = _Gaps(), _Terms()
    sources, sentences = [], []
    done = 0
    for fold in range(_FOLDS):
        precedents = Precedents.of([one.precedent for one in examples if one.precedent and one.fold != fold])
        usable = precedents.usable(set())
        for number, example in enumerate(one for one in examples if one.fold == fold):
            progress("Comparing cases", done := done + 1, len(examples))
            reading, own = example.reading, example.precedent
            if number * _FOLDS >= _STUDIED_CASES:
                continue
            alignment = gaps.add(reading, own.gap if own else None, fold, precedents)
            if own is None:
                continue
            gaps.add(replace(reading, draft=own.view), None, fold, precedents)
            sources.append(source(reading, own.gap, precedents))
            sentences.append(own.view[own.gap])
            question = Question.of(reading, own.gap, precedents, usable, alignment)
            terms.add(question, own.view[own.gap])

    progress("Growing trees", 0, 2)
    learnt = Learnt(*gaps.fit())
    progress("Growing trees", 1, 2)
    learnt = replace(learnt, terms=terms.fit())
    progress("Growing trees", 2, 2)
    if len(sources) >= _LEAST_FOR_WORDING:
        learnt = replace(learnt, writer=Writer.train(sources, sentences, checkpoints, progress))
    return Precedents.of([one.precedent for one in examples if one.precedent]), learnt


def _fit_cue(wording: csr_array, truth: Floats) -> Floats:
    if truth.sum() < _LEAST_FOR_WORDING:
        return np.zeros(CUE_COLUMNS, np.float32)
    # Serving needs no scikit-learn, which is slow to import.
    from sklearn.linear_model import LogisticRegression

    rows = csr_array((wording.data, wording.indices.astype(np.int32), wording.indptr.astype(np.int32)), wording.shape)
    model = LogisticRegression(C=1.0, solver="liblinear", dual=True, tol=0.1, random_state=0).fit(rows, truth)
    return np.asarray(model.coef_[0], np.float32)
