"""What a labeller remembers of its training: each example's label, and what it guessed with that example held out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from glossator_models.index import SentenceIndex
from glossator_models.labeller.examples import Examples, Ints
from glossator_models.labels import UNLABELLED


@dataclass(frozen=True)
class Record:
    """Kept by document key and position, because rows are renumbered. Codes are as in `Examples`.

    An example that was not in the run's sample has `UNLABELLED` for a guess.
    """

    names: Sequence[str]
    keys: Sequence[str]
    documents: Ints
    positions: Ints
    codes: Ints
    guesses: Ints

    @classmethod
    def from_examples(cls, index: SentenceIndex, examples: Examples, guesses: Ints) -> "Record":
        first = index.document_bounds(examples.rows)[0]
        starts, documents = np.unique(first, return_inverse=True)
        keys = [index.locate(start)[0] for start in starts.tolist()]
        return cls(list(examples.names), keys, documents, examples.rows - first, examples.codes, guesses)

    def compare(self, index: SentenceIndex, examples: Examples) -> "Comparison":
        entries = self._entry_of_row(index)[examples.rows]
        known = entries >= 0
        translation = self._translation(self.codes[entries[known]], examples.codes[known], examples.names)
        # One more entry, so that UNLABELLED translates to itself.
        translate = np.append(translation, UNLABELLED)
        taught, guesses = (translate[np.where(known, old[entries], UNLABELLED)] for old in (self.codes, self.guesses))
        return Comparison(translation, taught, guesses)

    @cached_property
    def _placed(self) -> WeakKeyDictionary[SentenceIndex, Ints]:
        return WeakKeyDictionary()

    def _entry_of_row(self, index: SentenceIndex) -> Ints:
        """-1 for none. Kept, since labels change far more often than the index does."""
        if index not in self._placed:
            ranges = [index.rows(key) if key in index else range(0) for key in self.keys]
            starts, lengths = np.array([(rows.start, len(rows)) for rows in ranges]).T
            entries = np.flatnonzero(self.positions < lengths[self.documents])
            entry_of_row = np.full(index.size, -1)
            entry_of_row[starts[self.documents[entries]] + self.positions[entries]] = entries
            self._placed[index] = entry_of_row
        return self._placed[index]

    def _translation(self, before: Ints, now: Ints, names: Sequence[str]) -> Ints:
        """A label keeps its name, unless nearly all its sentences now bear one other label: a renaming or a merger."""
        current = {name: code for code, name in enumerate(names)}
        translation = np.array([*(current.get(name, UNLABELLED) for name in self.names), len(names)])
        shape = (len(translation), len(names) + 1)
        moves = np.bincount(before * shape[1] + now, minlength=shape[0] * shape[1]).reshape(shape)[:-1, :-1]
        if moves.size:
            moved = moves.max(axis=1) > 0.8 * moves.sum(axis=1)
            translation[:-1][moved] = moves.argmax(axis=1)[moved]
        translation[~np.isin(translation, now)] = UNLABELLED
        return translation


@dataclass(frozen=True)
class Comparison:
    """A record in today's codes: for each old code, then for each of today's examples. `UNLABELLED` marks none."""

    translation: Ints
    taught: Ints
    guesses: Ints
