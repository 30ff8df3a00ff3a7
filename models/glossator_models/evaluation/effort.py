"""What it costs to label a corpus from nothing: by hand, with suggestions, and laterally through review tasks.

A simulated annotator, who never errs, follows the corpus's own labels. The suggestions, seeds and ticks are those
that a project would give.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from glossator_models.documents import LabelledCorpus
from glossator_models.encoders import Encoder
from glossator_models.errors import InputError
from glossator_models.index import SentenceIndex
from glossator_models.index.texts import Mask
from glossator_models.labeller import DEFAULT_PRECISION, Beliefs, Labeller, Suggester, train_labeller
from glossator_models.labels import UNLABELLED, Labels
from glossator_models.progress import Progress, no_progress
from glossator_models.seeds import MEMORY, STOCK, Floats, Planner, Review, correction, verdicts_on
from glossator_models.sentences import detect_language

_RETRAIN_GROWTH = 1.5
"""A project retrains more often. This keeps a simulation to minutes, and holds both methods back alike."""

_PATIENCE = 20
"""The annotator judges whether review tasks still pay by this many of them."""

_CHARACTERS_PER_WORD = {"zh": 1.5, "ja": 2.0}
_MILESTONES = (0.1, 0.25, 0.5)


@dataclass(frozen=True)
class Costs:
    """Seconds. `row` comes on top of reading the row's words; `skip` is for passing a confirmed sentence."""

    word: float = 0.25
    label: float = 3.0
    click: float = 1.0
    row: float = 1.0
    skip: float = 0.3
    task: float = 5.0


@dataclass(frozen=True)
class Ticks:
    """Of the rows other than the seeds' own. A share is None where there was nothing to count."""

    tasks: int
    sentences_labelled: int
    rows: int
    rows_right: float | None
    rows_ticked: int
    ticks_right: float | None
    proposals_right: float | None


@dataclass(frozen=True)
class Effort:
    """`hours_to` holds, by share of the corpus's labels, the hours until that many were right."""

    method: str
    hours: float
    hours_to: dict[str, float | None]
    wrong_labels: int
    review: Ticks | None = None


@dataclass
class _Tally:
    """Per row shown, whether it was ticked and whether it was right; per task, whether its proposal was."""

    ticked: list[bool] = field(default_factory=list)
    right: list[bool] = field(default_factory=list)
    proposals: list[bool] = field(default_factory=list)
    verdicts: deque[tuple[float, bool]] = field(default_factory=lambda: deque(maxlen=MEMORY))


def simulate(
    corpus: LabelledCorpus,
    encoder: Encoder,
    costs: Costs,
    precision: float = DEFAULT_PRECISION,
    progress: Progress = no_progress,
) -> Iterator[Effort]:
    """One result per method. A sentence with no label in `corpus` is one that is read and left blank."""
    truth = Labels.from_names(corpus.labels)
    if len(truth.names) < 2:
        raise InputError('The simulated annotator follows the labels. Give the rows at least two different "label"s.')
    index = SentenceIndex.from_documents(corpus.documents, encoder, progress)
    reading = np.concatenate([_words(document.sentences) for document in corpus.documents]) * costs.word
    for method in ("by hand", "with suggestions", "lateral"):
        work = _Work(method, index, truth, reading, costs, precision, progress)
        ticks = work.review() if method == "lateral" else None
        work.read_documents(assisted=method != "by hand")
        yield work.effort(ticks)


def _words(sentences: Sequence[str]) -> list[float]:
    if per_word := _CHARACTERS_PER_WORD.get(detect_language(" ".join(sentences))):
        return [len(sentence) / per_word for sentence in sentences]
    return [len(sentence.split()) for sentence in sentences]


def _share(flags: Sequence[bool]) -> float | None:
    return round(sum(flags) / len(flags), 3) if flags else None


class _Work:
    """One annotator's way through the corpus."""

    def __init__(
        self,
        method: str,
        index: SentenceIndex,
        truth: Labels,
        reading: Floats,
        costs: Costs,
        precision: float,
        progress: Progress,
    ) -> None:
        self._method, self._index, self._truth, self._reading = method, index, truth, reading
        self._costs, self._precision, self._progress = costs, precision, progress
        self._by_hand = reading + costs.label * (truth.codes != UNLABELLED)
        self._codes = np.full(index.size, UNLABELLED, np.int16)
        self._finished: set[str] = set()
        self._seconds = 0.0
        self._history: list[tuple[float, int]] = []
        self._labeller: Labeller | None = None
        self._beliefs: Beliefs | None = None
        self._trained_on = 0

    def effort(self, ticks: Ticks | None) -> Effort:
        wanted = np.count_nonzero(self._truth.codes != UNLABELLED)
        hours_to = {
            f"{share:.0%}": next((_hours(at) for at, right in self._history if right >= share * wanted), None)
            for share in _MILESTONES
        }
        wrong = int(np.count_nonzero(self._codes != self._truth.codes))
        return Effort(self._method, _hours(self._seconds), hours_to, wrong, ticks)

    def read_documents(self, assisted: bool) -> None:
        """In order. Every sentence without a confirmed label is read, and put right if it did not open right."""
        for key in self._index.keys:
            rows = np.array(self._index.rows(key), int)
            blank = self._codes[rows] == UNLABELLED
            opened = np.full(len(rows), UNLABELLED)
            if assisted and blank.any():
                code = {name: place for place, name in enumerate(self._truth.names)}
                found = self._suggester().suggest(key).sentences
                opened[:] = [code[one.label] if one.label and one.confident else UNLABELLED for one in found]
            working = self._reading[rows] + self._costs.label * (opened != self._truth.codes[rows])
            self._codes[rows[blank]] = self._truth.codes[rows[blank]]
            self._finished.add(key)
            # A one-sentence task that a review has labelled is done, and is never opened.
            if len(rows) > 1 or blank.any():
                self._spend(self._costs.task + np.where(blank, working, self._costs.skip).sum())

    def review(self) -> Ticks:
        """Do review tasks until the latest ones have together taken longer than labelling their sentences by hand."""
        offerable = np.ones(self._index.size, bool)
        stock: deque[Review] = deque()
        savings: list[float] = []
        tally = _Tally()
        while len(savings) < _PATIENCE or sum(savings[-_PATIENCE:]) > 0:
            if len(stock) <= STOCK // 2:
                for review in self._planner(offerable, tally).most_promising(STOCK - len(stock)):
                    stock.append(review)
                    offerable[np.concatenate([member.rows for member in review.members])] = False
            if not stock:
                break
            savings.append(self._answer(stock.popleft(), tally))
        return Ticks(
            tasks=len(savings),
            sentences_labelled=int(np.count_nonzero(self._codes != UNLABELLED)),
            rows=len(tally.right),
            rows_right=_share(tally.right),
            rows_ticked=sum(tally.ticked),
            ticks_right=_share([right for right, ticked in zip(tally.right, tally.ticked, strict=True) if ticked]),
            proposals_right=_share(tally.proposals),
        )

    def _answer(self, review: Review, tally: _Tally) -> float:
        """Returns the seconds saved. A row is judged by the copy shown, and its tick labels all its copies."""
        costs, code = self._costs, self._truth.codes[review.seed]
        if review.label is not None:
            tally.proposals.append(review.label == self._truth.name(review.seed))
        seconds = costs.task + self._reading[review.seed]
        saved = 0.0
        if code != UNLABELLED:
            shown = [int(member.rows[0]) for member in review.members]
            ticked = [member.ticked for member in review.members]
            kept: list[bool] = (self._truth.codes[shown] == code).tolist()
            clicks = np.count_nonzero(np.not_equal(ticked, kept)) + (review.label != self._truth.name(review.seed))
            seconds += self._reading[shown[1:]].sum() + costs.row * len(shown) + costs.click * clicks
            rows = np.concatenate([member.rows for member, keep in zip(review.members, kept, strict=True) if keep])
            self._codes[rows] = code
            saved = self._by_hand[rows].sum()
            tally.ticked += ticked[1:]
            tally.right += kept[1:]
            for member, verdict in zip(review.members, verdicts_on(ticked, kept), strict=True):
                if member.odds is not None and verdict is not None:
                    tally.verdicts.append((member.odds, verdict))
        self._spend(seconds)
        return float(saved - seconds)

    def _planner(self, offerable: Mask, tally: _Tally) -> Planner:
        suggester = self._suggester()
        if self._labeller:
            self._beliefs = Beliefs.compute(self._labeller, self._index, self._beliefs)
        return Planner(
            self._index,
            self._labels(),
            offerable,
            suggester=suggester,
            beliefs=self._beliefs.aligned(self._index, self._labels()) if self._beliefs else None,
            precision=self._precision,
            shift=correction(tally.verdicts),
        )

    def _labels(self) -> Labels:
        return Labels(self._truth.names, self._codes.copy(), frozenset(self._finished))

    def _suggester(self) -> Suggester:
        """With a newly trained labeller, if one is due."""
        labels = self._labels()
        count = int(np.count_nonzero(labels.codes != UNLABELLED))
        if count > _RETRAIN_GROWTH * self._trained_on:
            training = train_labeller(self._index, labels, incumbent=self._labeller)
            self._labeller, self._trained_on = self._labeller if training.worse else training.labeller, count
        return Suggester(self._index, labels, self._labeller, self._precision)

    def _spend(self, seconds: float) -> None:
        self._seconds += float(seconds)
        labelled = self._codes != UNLABELLED
        self._history.append((self._seconds, int(np.count_nonzero(labelled & (self._codes == self._truth.codes)))))
        total = int(np.count_nonzero(self._truth.codes != UNLABELLED))
        self._progress(f"Labelling {self._method}", self._history[-1][1], total)


def _hours(seconds: float) -> float:
    return round(seconds / 3600, 2)
