"""Scores sentence splitters against marked sentences: F1 on exact spans, after trimming white space."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import nupunkt
import sentencex

from glossator_models.documents import Span
from glossator_models.progress import Progress, no_progress
from glossator_models.sentences import detect_language, split_sentences


@dataclass(frozen=True)
class MarkedText:
    """A text and its true sentences."""

    text: str
    sentences: Sequence[Span]


@dataclass(frozen=True)
class BoundaryScore:
    """One splitter's figures, pooled over all texts."""

    splitter: str
    precision: float
    recall: float
    f1: float


def _sentencex(text: str) -> Iterable[tuple[int, int]]:
    boundaries = sentencex.get_sentence_boundaries(detect_language(text), text)
    return [(boundary["start_index"], boundary["end_index"]) for boundary in boundaries]


_SPLITTERS: dict[str, Callable[[str], Iterable[tuple[int, int]]]] = {
    "glossator": split_sentences,
    "sentencex": _sentencex,
    "nupunkt": nupunkt.sentence_spans,
}


def evaluate_boundaries(texts: Sequence[MarkedText], progress: Progress = no_progress) -> list[BoundaryScore]:
    """The score of `split_sentences`, then those of the baselines with their default settings."""
    truths = [_trimmed(marked.text, marked.sentences) for marked in texts]
    true = sum(map(len, truths))
    scores = []
    for name, split in _SPLITTERS.items():
        right = found = 0
        for done, (marked, truth) in enumerate(zip(texts, truths, strict=True), 1):
            spans = _trimmed(marked.text, split(marked.text))
            right += len(spans & truth)
            found += len(spans)
            progress(f"Splitting with {name}", done, len(texts))
        scores.append(
            BoundaryScore(name, right / max(found, 1), right / max(true, 1), 2 * right / max(found + true, 1))
        )
    return scores


def _trimmed(text: str, spans: Iterable[tuple[int, int]]) -> set[Span]:
    trimmed = set()
    for start, end in spans:
        if sentence := text[start:end].lstrip():
            trimmed.add(Span(end - len(sentence), end - len(sentence) + len(sentence.rstrip())))
    return trimmed
