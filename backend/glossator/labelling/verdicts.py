"""Which label counts for each sentence, where spans don't match our sentences and people disagree."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from glossator.labelling.marks import Mark, MarkedTask
from glossator.records import Origin
from glossator_models.documents import Span

_DELIVERY_SECONDS = 5
"""A batch older than this when a task was opened is taken to have been on the screen."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """`votes` holds one mark per annotation and per batch; `mark` is the one that counts, or None for a tie."""

    mark: Mark | None
    votes: Sequence[Mark]

    @property
    def label(self) -> str | None:
        return self.mark.label if self.mark else None


def verdicts(marked: MarkedTask, sentences: Sequence[Span], names: Collection[str]) -> dict[int, Verdict]:
    """By position, for the sentences that have a vote for one of `names`.

    An adjudicated label wins, then a label made in the document over a lateral one, then the majority.
    """
    ends = [sentence.end for sentence in sentences]
    seen_until = max((annotation.opened_at or 0 for annotation in marked.annotations), default=0) - _DELIVERY_SECONDS
    covering: dict[int, dict[object, tuple[int, Mark]]] = {}
    for mark in marked.marks:
        # Someone who saw a lateral label in the document either submitted a copy of it, or removed it.
        answered = mark.annotation is None and mark.origin is not Origin.ADJUDICATED and mark.at < seen_until
        if mark.span is None or mark.label not in names or answered:
            continue
        voter = mark.batch if mark.annotation is None else mark.annotation
        for position, overlap in _covered(mark.span, sentences, ends):
            votes = covering.setdefault(position, {})
            if voter not in votes or overlap > votes[voter][0]:
                votes[voter] = (overlap, mark)
    return {position: _decide([mark for _, mark in votes.values()]) for position, votes in sorted(covering.items())}


def _covered(span: Span, sentences: Sequence[Span], ends: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Sentences that hold half of the span or have half their length in it; a sloppy edge is neither."""
    for position in range(bisect_right(ends, span.start), len(sentences)):
        start, end = sentences[position]
        if start >= span.end:
            return
        overlap = min(end, span.end) - max(start, span.start)
        if 2 * overlap >= min(end - start, span.end - span.start):
            yield position, overlap


def _decide(votes: Sequence[Mark]) -> Verdict:
    if len(votes) == 1:
        return Verdict(votes[0], votes)
    if rulings := [vote for vote in votes if vote.origin is Origin.ADJUDICATED]:
        return Verdict(max(rulings, key=lambda vote: vote.at), votes)
    submitted = [vote for vote in votes if vote.annotation is not None]
    # One vote a person: their latest.
    counted = {vote.author: vote for vote in sorted(submitted or votes, key=lambda vote: vote.at)}.values()
    (label, count), *others = Counter(vote.label for vote in counted).most_common(2)
    if others and others[0][1] == count:
        return Verdict(None, votes)
    return Verdict(next(vote for vote in counted if vote.label == label), votes)
