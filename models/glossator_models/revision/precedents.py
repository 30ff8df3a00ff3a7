"""The cases that a reviser has learnt from: finding the like ones, and what they say about each term."""

import json
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, load_npz, save_npz

from glossator_models.artefacts import load_array, save_arrays
from glossator_models.revision.reading import (
    Floats,
    Reading,
    Sentence,
    Terms,
    all_terms,
    bags,
    columns,
    distinct,
    encodable,
    is_pair,
    joined,
)

_NEIGHBOURS = 160
_RIDGE = 1.0
_DENSE_FROM = 8
_TEXTS = "precedents.json"
_ARRAYS = ("vocabulary", "spread", "counts", "lengths")
_MATRICES = ("facts", "drafts", "views", "profiles")
# The weight in a likeness of: facts, draft, facts that the draft leaves unused, sentence before, sentence after.
_PARTS = (0.8, 0.8, 0.8, 0.5, 0.5)
IDENTICAL = sum(weight**2 for weight in _PARTS)
_EDGE = np.array([2], np.int64)


@dataclass(frozen=True)
class Precedent:
    """A case with slots for its names and amounts. The view's sentence `gap` is the one that its draft lacked."""

    id: str
    facts: Sequence[Sentence]
    view: Sequence[Sentence]
    gap: int

    @classmethod
    def of(cls, id: str, reading: Reading, sentence: str, position: int) -> "Precedent":
        gap = reading.gap_at(position)
        view = [*reading.draft[:gap], Sentence(reading.slots.hide(encodable(sentence))), *reading.draft[gap:]]
        return cls(id, reading.facts, view, gap)

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Precedent":
        facts, view = ([Sentence(text) for text in record[part]] for part in ("facts", "view"))
        return cls(record["id"], facts, view, record["gap"])

    def to_json(self) -> dict[str, Any]:
        facts, view = ([sentence.hidden for sentence in part] for part in (self.facts, self.view))
        return {"id": self.id, "facts": facts, "view": view, "gap": self.gap}

    @cached_property
    def draft(self) -> list[Sentence]:
        return [*self.view[: self.gap], *self.view[self.gap + 1 :]]

    @cached_property
    def fact_terms(self) -> Terms:
        return all_terms(self.facts)

    @cached_property
    def draft_terms(self) -> Terms:
        return all_terms(self.draft)

    @cached_property
    def parts(self) -> list[Terms]:
        return _parts(self, self.gap)


@dataclass(frozen=True)
class Likes:
    """The precedents most like a draft and its gap, best first.

    `weights` rebuild the draft from them by ridge regression, so they can be negative: a precedent counts against
    its sentence if its own draft lacks what this draft has.
    """

    rows: NDArray[np.intp]
    likeness: Floats
    weights: Floats


@dataclass(frozen=True)
class Precedents:
    """Matrices have a row per precedent or per sentence of a view, and a column per term of `vocabulary`."""

    cases: Sequence[Precedent]
    vocabulary: Terms
    spread: Floats
    """Per term, the number of precedents that hold it."""
    counts: Floats
    """As `state_counts` gives them."""
    lengths: Floats
    facts: csr_array
    drafts: csr_array
    views: csr_array
    profiles: csr_array
    """What likeness is measured on: the `_PARTS` side by side."""

    @classmethod
    def of(cls, cases: Sequence[Precedent]) -> "Precedents":
        sentences = [sentence for case in cases for sentence in case.view]
        parts = [[case.fact_terms for case in cases], [case.draft_terms for case in cases]]
        parts.append([case.view[case.gap].terms for case in cases])
        vocabulary = distinct(joined([_EDGE, *(terms for part in parts for terms in part)]))
        facts, drafts, targets = (bags(vocabulary, part) for part in parts)
        bare = cls(
            cases,
            vocabulary,
            np.bincount((facts + drafts + targets).indices, minlength=len(vocabulary) + 1).astype(np.float32),
            state_counts(facts, drafts, targets, np.ones(len(cases))),
            np.array([len(sentence.words) for sentence in sentences], np.float32),
            facts,
            drafts,
            bags(vocabulary, [sentence.terms for sentence in sentences]),
            csr_array((0, 0)),
        )
        return replace(bare, profiles=bare._profile([case.parts for case in cases]))

    @classmethod
    def load(cls, part: Path) -> "Precedents":
        cases = [Precedent.from_json(record) for record in json.loads((part / _TEXTS).read_bytes())]
        arrays = [load_array(part, name) for name in _ARRAYS]
        try:
            return cls(cases, *arrays, *(csr_array(load_npz(part / f"{name}.npz")) for name in _MATRICES))
        except BadZipFile as error:
            # The kind of error that `load_artefact` reports as damage.
            raise ValueError(error) from error

    def save(self, part: Path) -> None:
        (part / _TEXTS).write_text(json.dumps([case.to_json() for case in self.cases]))
        save_arrays(part, {name: getattr(self, name) for name in _ARRAYS})
        for name in _MATRICES:
            save_npz(part / f"{name}.npz", getattr(self, name), compressed=False)

    def __len__(self) -> int:
        return len(self.cases)

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for case in self.cases for sentence in case.view]

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        """Each precedent's first row of `views`, and the number of rows."""
        return np.cumsum([0, *(len(case.view) for case in self.cases)])

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @cached_property
    def added(self) -> NDArray[np.intp]:
        """The rows of `views` that the drafts lacked."""
        return self.starts[:-1] + np.array([case.gap for case in self.cases], np.intp)

    @cached_property
    def idf(self) -> Floats:
        return np.log((len(self) + 2) / (self.spread + 1), dtype=np.float32) + 0.1

    def columns(self, terms: Terms) -> NDArray[np.intp]:
        return columns(self.vocabulary, terms)

    def usable(self, without: Set[str]) -> NDArray[np.bool_]:
        return np.array([case.id not in without for case in self.cases], bool)

    def nearest(
        self, reading: Reading, gap: int | None, usable: NDArray[np.bool_], top: int
    ) -> tuple[NDArray[np.intp], Floats]:
        """Rows and their likeness; with no `gap`, by the facts and the draft alone."""
        places, values, _ = self._weigh([_parts(reading, gap)])
        likeness = values @ self._profiles_by_term[places]
        rows = np.argsort(-likeness, kind="stable")
        rows = rows[usable[rows]][:top]
        return rows, likeness[rows]

    def like(self, reading: Reading, gap: int, usable: NDArray[np.bool_]) -> Likes:
        rows, likeness = self.nearest(reading, gap, usable, _NEIGHBOURS)
        profiles = self.profiles[rows]
        # A few common terms cause nearly all the work, and dense arithmetic does that far faster.
        common = np.bincount(profiles.indices, minlength=profiles.shape[1]) > _DENSE_FROM
        dense, rare = profiles[:, np.flatnonzero(common)].toarray(), profiles
        rare.data[common[rare.indices]] = 0
        rare.eliminate_zeros()
        # The constant lets the regression fit what all of them share.
        kernel = dense @ dense.T + (rare @ rare.T).toarray() + 1 + _RIDGE * np.eye(len(rows))
        return Likes(rows, likeness, np.linalg.solve(kernel, likeness + 1))

    @cached_property
    def _profiles_by_term(self) -> csr_array:
        return self.profiles.T.tocsr()

    @cached_property
    def _shared(self) -> tuple[Terms, Floats]:
        """The terms of a profile and their weights. Among many cases, a very rare term makes no two alike."""
        shared = self.spread[:-1] > (2 if len(self) > _NEIGHBOURS else 0)
        return self.vocabulary[shared], np.sqrt(self.idf[:-1][shared])

    def _profile(self, cases: Sequence[Sequence[Terms]]) -> csr_array:
        places, values, rows = self._weigh(cases)
        shape = (len(cases), len(_PARTS) * len(self._shared[0]) + 1)
        return csr_array((values, (rows.astype(np.int32), places.astype(np.int32))), shape)

    def _weigh(self, cases: Sequence[Sequence[Terms]]) -> tuple[NDArray[np.intp], Floats, NDArray[np.intp]]:
        """The profiles' columns, values and rows."""
        shared, weights = self._shared
        parts = [terms for case in cases for terms in case]
        places = columns(shared, joined(parts))
        kept = places < len(shared)
        places, part = places[kept], np.repeat(np.arange(len(parts)), list(map(len, parts)))[kept]
        rows, kinds = np.divmod(part, len(_PARTS))
        values = weights[places] / np.sqrt(np.bincount(part, weights[places] ** 2))[part] * np.take(_PARTS, kinds)
        return places + kinds * len(shared), values.astype(np.float32), rows


def state_counts(facts: csr_array, drafts: csr_array, targets: csr_array, weights: Floats) -> Floats:
    """Per term and state, the weight of the cases in that state, and of those whose added sentence holds the term.

    The state is 1 if the facts hold the term, plus 2 if the draft does. The shape is (2, 4, terms).
    """
    code = facts + 2 * drafts + 4 * targets
    size = code.shape[1]
    cells = code.data.astype(np.intp) * size + code.indices
    counts = np.bincount(cells, np.repeat(weights, np.diff(code.indptr)), 8 * size).reshape(2, 4, size)
    counts[0] += counts[1]
    counts[0, 0] = weights.sum() - counts[0, 1:].sum(axis=0)
    return counts.astype(np.float32)


def _parts(case: Precedent | Reading, gap: int | None) -> list[Terms]:
    facts, draft = (terms[~is_pair(terms)] for terms in (case.fact_terms, case.draft_terms))
    whole = [facts, draft, np.setdiff1d(facts, draft, assume_unique=True)]
    if gap is None:
        return [*whole, facts[:0], facts[:0]]
    before = case.draft[gap - 1].terms if gap else _EDGE
    return [*whole, before, case.draft[gap].terms if gap < len(case.draft) else _EDGE]
