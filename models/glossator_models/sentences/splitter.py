"""Cuts a text into sentences: first by layout, then at punctuation, then by length."""

import re
from collections.abc import Iterator

from glossator_models.documents import Document, Span
from glossator_models.sentences.language import detect_language
from glossator_models.sentences.layout import paragraphs
from glossator_models.sentences.lexicon import lexicon_for
from glossator_models.sentences.markers import Markers
from glossator_models.sentences.stops import Stops

SPLITTER_VERSION = 2
"""Raised whenever the same text may be cut differently."""

LONGEST_SENTENCE = 2000
"""In code points. String citations come near it; what exceeds it is a table, a list or unpunctuated text."""

_NON_SPACE = re.compile(r"\S")
_PAUSES = (("; ", "；"), ("\n", "\r"), (": ", "：", ", ", "，", "、"), (" ", "\t", "\u3000"))


def split_sentences(text: str) -> list[Span]:
    """The sentences of `text` in order. They are trimmed, and only white space lies between them."""
    language = detect_language(text)
    if language == "zh":
        # Chinese punctuation needs no language, and the Latin passages of a Chinese text are mostly English.
        language = "en"
    lexicon = lexicon_for(language)
    stops, markers = Stops(text, language), Markers(text, lexicon)
    spans: list[Span] = []
    for start, limit in paragraphs(text, lexicon):
        for end in (*stops.ends(start, limit), limit):
            while start < end and (marker_end := markers.end_of_marker(start, limit)):
                spans.append(Span(start, marker_end))
                start = _skip_space(text, marker_end, limit)
            if start < end:
                spans.extend(_within_length(text, start, end))
                start = _skip_space(text, end, limit)
    return spans


def split_document(key: str, text: str) -> Document:
    """`text` as a document of sentences."""
    spans = split_sentences(text)
    return Document(key, [text[start:end] for start, end in spans], [span.start for span in spans])


def _skip_space(text: str, start: int, limit: int) -> int:
    found = _NON_SPACE.search(text, start, limit)
    return found.start() if found else limit


def _within_length(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > LONGEST_SENTENCE:
        piece = _up_to_pause(text[start : start + LONGEST_SENTENCE]).rstrip()
        yield Span(start, start + len(piece))
        start = _skip_space(text, start + len(piece), end)
    yield Span(start, end)


def _up_to_pause(run: str) -> str:
    """`run` up to the last of its strongest pauses, if that leaves a piece of some length."""
    for pauses in _PAUSES:
        last = max(run.rfind(pause, len(run) // 4) for pause in pauses)
        if last >= 0:
            return run[: last + 1]
    return run
