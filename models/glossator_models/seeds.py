"""Planning reviews: which sentences to take as seeds, which kin to list with each, and how far down to tick."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit

from glossator_models.differences import differs_by_negation
from glossator_models.documents import Vectors
from glossator_models.index import SentenceIndex
from glossator_models.index.texts import Mask, Rows
from glossator_models.labeller import DEFAULT_PRECISION, Suggester
from glossator_models.labels import UNLABELLED, Labels
from glossator_models.similar import Neighbour, similar_sentences, similar_to_each
from glossator_models.wording import has_words

Floats = NDArray[np.float64]

ROWS = 20
STOCK = 10
"""Reviews planned ahead. They are topped up once half are done: a longer queue would rest on an older model."""

MEMORY = 400
"""How many of the latest verdicts on rows correct the chances."""

_POOL = 2_500
_CANDIDATES = 160
"""Seeds are chosen among this many texts by their kin among `_POOL` texts, however large the corpus."""

_WORTH_READING = 0.35
_WORTH_READING_IF_ASKED = 0.15
_WORTH_A_TASK = 2.0
_WORTH_PROPOSING = 0.5

# The log-odds that a row has its seed's label rise this steeply with their similarity. They are even at one
# similarity while no labeller adds to it, and at a higher one afterwards.
_STEEPNESS = 12.0
_EVEN_UNAIDED, _EVEN_AIDED = 0.36, 0.54
_CORRECTION_VARIANCE = 0.5


@dataclass(frozen=True)
class Member:
    """One text. `rows` are its copies, the closest first.

    `chance` is that of having the seed's label: the log-`odds`, as corrected by earlier verdicts. The seed's own
    text has no odds.
    """

    rows: Rows
    odds: float | None
    chance: float
    ticked: bool


@dataclass(frozen=True)
class Review:
    """`label` is the one proposed. The seed's own text, if it has copies on offer, is the first member."""

    seed: int
    label: str | None
    members: Sequence[Member]

    @property
    def promise(self) -> float:
        """The right labels that it is expected to give."""
        return sum(member.chance * len(member.rows) for member in self.members)


def verdicts_on(ticked: Sequence[bool], kept: Sequence[bool]) -> list[bool | None]:
    """What a submission says of each row. Blank ones may be unread, so None, unless the person ticked one."""
    read_on = any(after and not before for before, after in zip(ticked, kept, strict=True))
    return [after if before or read_on else None for before, after in zip(ticked, kept, strict=True)]


def correction(verdicts: Sequence[tuple[float, bool]]) -> float:
    """What to add to log-odds so that they fit this corpus, from rows' odds and whether people kept them."""
    if not verdicts:
        return 0.0
    odds, kept = np.array(verdicts, float).T

    def slope(shift: float) -> float:
        return float((kept - expit(odds + shift)).sum() - shift / _CORRECTION_VARIANCE)

    return float(brentq(slope, -20, 20))


class Planner:
    """Plans reviews over the rows of `offerable`, and never the same text twice.

    A row is ticked if its chance of having the seed's label reaches `precision`, unless it is the seed negated.
    `shift` is a `correction`.
    """

    def __init__(
        self,
        index: SentenceIndex,
        labels: Labels,
        offerable: Mask,
        *,
        suggester: Suggester,
        beliefs: Vectors | None = None,
        precision: float = DEFAULT_PRECISION,
        shift: float = 0.0,
    ) -> None:
        self._index, self._labels, self._suggester = index, labels, suggester
        self._precision, self._shift = precision, shift
        self._free = offerable & index.live & (labels.codes == UNLABELLED)
        self._labels_used = len(np.unique(labels.codes[labels.codes != UNLABELLED]))
        # A labeller that has met one label believes it of everything.
        self._beliefs = beliefs if self._labels_used > 1 else None

    def around(self, seed: int) -> Review | None:
        """The review of a sentence that someone asked about, even if it promises little."""
        members = self._members(seed, least=_WORTH_READING_IF_ASKED)
        return self._take(seed, members) if members else None

    def most_promising(self, count: int) -> list[Review]:
        """Best first. With no labels yet, these are the biggest clusters."""
        reviews: list[Review] = []
        for seed in islice(self._seeds(), 3 * count):
            members = self._members(seed, least=_WORTH_READING)
            if Review(seed, None, members).promise >= _WORTH_A_TASK:
                reviews.append(self._take(seed, members))
            if len(reviews) == count:
                break
        return sorted(reviews, key=lambda review: -review.promise)

    def _seeds(self) -> Iterator[int]:
        """Each is the best by the rows that are still free when it is asked for."""
        pool, copies = self._pool
        if not len(pool):
            return
        allowed = np.zeros(self._index.size, bool)
        allowed[pool] = True
        weights = np.zeros(self._index.size)
        weights[pool] = copies
        seeds = pool[:_CANDIDATES]
        kin, gains = np.tile(seeds[:, None], ROWS), np.zeros((len(seeds), ROWS))
        gains[:, 0] = 1
        lists = similar_to_each(self._index, seeds, ROWS - 1, allowed=allowed, beliefs=self._beliefs)
        for place, found in enumerate(lists):
            kin[place, 1 : len(found) + 1] = [neighbour.row for neighbour in found]
            gains[place, 1 : len(found) + 1] = expit(self._odds(found) + self._shift)
        gains *= weights[kin]
        while (promises := (gains * self._free[kin]).sum(axis=1) * self._free[seeds]).any():
            best = int(promises.argmax())
            gains[best] = 0
            yield int(seeds[best])

    @cached_property
    def _pool(self) -> tuple[Rows, Rows]:
        """A row and a count for some free texts: the most copied ones, then others at random."""
        free = np.flatnonzero(self._free)
        _, firsts, counts = np.unique(self._index.digests(free), return_index=True, return_counts=True)
        shuffled = np.random.default_rng(len(free)).permutation(len(counts))
        by_copies = shuffled[np.argsort(-counts[shuffled], kind="stable")]

        # Paragraph numbers and ruled lines are the most copied texts of all, and make no seeds.
        def worded(texts: Rows, most: int) -> Iterator[int]:
            found = (text for text in texts[:_POOL].tolist() if has_words(self._index.text(free[firsts[text]])))
            return islice(found, most)

        chosen = list(dict.fromkeys([*worded(by_copies, _CANDIDATES // 8), *worded(shuffled, _POOL)]))
        return free[firsts[chosen]], counts[chosen]

    def _odds(self, found: Sequence[Neighbour]) -> Floats:
        even = _EVEN_UNAIDED if self._beliefs is None else _EVEN_AIDED
        return np.array([_STEEPNESS * (neighbour.score - even) for neighbour in found], float)

    def _members(self, seed: int, least: float) -> list[Member]:
        own, text = self._copies(seed), self._index.text(seed)
        members = [Member(own, None, 1.0, ticked=True)] if len(own) else []
        others = self._free.copy()
        others[own] = False
        top = ROWS - len(members)
        found = similar_sentences(self._index, seed, top, allowed=others, beliefs=self._beliefs, distinct=True)
        for odds, (row, _) in zip(self._odds(found).tolist(), found, strict=True):
            if (chance := float(expit(odds + self._shift))) >= least:
                ticked = chance >= self._precision and not differs_by_negation(text, self._index.text(row))
                members.append(Member(self._copies(row), odds, chance, ticked))
        return members

    def _copies(self, row: int) -> Rows:
        twins = self._index.twins(row)
        twins = twins[self._free[twins]]
        return np.concatenate([twins[twins == row], twins[twins != row]])

    def _take(self, seed: int, members: Sequence[Member]) -> Review:
        for member in members:
            self._free[member.rows] = False
        return Review(seed, self._labels.name(seed) or self._proposal(seed), members)

    def _proposal(self, seed: int) -> str | None:
        if not self._labels_used:
            return None
        key, position = self._index.locate(seed)
        suggestion = self._suggester.suggest(key).sentences[position]
        return suggestion.label if suggestion.score > _WORTH_PROPOSING else None
