"""Which line breaks end a sentence and which only wrap it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from glossator_models.documents import Span
from glossator_models.sentences.lexicon import Lexicon
from glossator_models.sentences.markers import ENUMERATOR
from glossator_models.sentences.stops import CLOSERS, HAN

_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_LINE = re.compile(rf"\S(?:[^{_BREAKS}]*\S)?")
_BREAK = re.compile(rf"\r\n|[{_BREAKS}]")
_FINISHED = re.compile(rf"[.!?:。！？：；][{CLOSERS}]*(?:\d{{1,3}}|\[\w+\])?$")
_VERSUS = re.compile(r"-?(?:v|vs|versus)\.?-?", re.IGNORECASE)
_ALPHANUMERIC = re.compile(r"[^\W_]")
_STARTS_IN_HAN = re.compile(rf"[{HAN}\d，。、；（）“”《》]")
_CHINESE_PROSE = re.compile(rf"[{HAN}][，。]")
_COLUMN_GAP = re.compile(r"(?<=[^\s:])(?:[ ]*\t|[ ]{3})\s*")

_WRAP_WIDTHS = range(20, 200)
_TAIL = 24


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    breaks_before: int
    finished: bool


class _Wrapping(NamedTuple):
    width: float
    breaks: float
    """Line breaks between two lines of a paragraph: 2 in double-spaced text."""


def paragraphs(text: str, lexicon: Lexicon) -> Iterator[Span]:
    """The trimmed stretches that no sentence crosses: paragraphs, headings and the fields of a header."""
    lines = _lines(text)
    wrapping = _wrapping(lines)
    first = 0
    for number, line in enumerate(lines, 1):
        if number < len(lines) and _runs_on(line, lines[number], wrapping, lexicon):
            continue
        if first == number - 1 and not line.finished and len(line.text) in _WRAP_WIDTHS:
            yield from _columns(line)
        else:
            yield Span(lines[first].start, line.end)
        first = number


def _lines(text: str) -> list[_Line]:
    lines = []
    previous_end = 0
    for match in _LINE.finditer(text):
        start, end = match.span()
        breaks = len(_BREAK.findall(text, previous_end, start))
        finished = _FINISHED.search(text, max(start, end - _TAIL), end) is not None
        lines.append(_Line(start, end, match[0], breaks, finished))
        previous_end = end
    return lines


def _wrapping(lines: list[_Line]) -> _Wrapping | None:
    """How the text is hard-wrapped, judged from the lines that plainly stop in mid-sentence."""
    wrapped = [
        (len(line.text), following.breaks_before)
        for line, following in pairwise(lines)
        if len(line.text) in _WRAP_WIDTHS and line.text[-1] != ";" and _stops_in_mid_sentence(line, following)
    ]
    if not wrapped or len(wrapped) * 10 < len(lines):
        return None
    widths, breaks = zip(*wrapped, strict=True)
    return _Wrapping(median(widths), median(breaks))


def _stops_in_mid_sentence(line: _Line, following: _Line) -> bool:
    if line.finished or ENUMERATOR.match(following.text):
        return False
    if following.text[0].islower():
        return True
    # Chinese has no lower case to go by, but its headings and header lines have no commas.
    return (
        len(line.text) >= _WRAP_WIDTHS.start
        and _STARTS_IN_HAN.match(following.text) is not None
        and _CHINESE_PROSE.search(line.text) is not None
    )


def _runs_on(line: _Line, following: _Line, wrapping: _Wrapping | None, lexicon: Lexicon) -> bool:
    """Whether a sentence may continue from `line` into the `following` one."""
    if _VERSUS.fullmatch(line.text) or _VERSUS.fullmatch(following.text):
        return True
    has_words = [_ALPHANUMERIC.search(each.text) is not None for each in (line, following)]
    if not any(has_words):
        return True
    if _stops_in_mid_sentence(line, following):
        return True
    if not all(has_words):
        return False
    adjacent = following.breaks_before <= (wrapping.breaks if wrapping else 1)
    last_word = line.text[-_TAIL:].split()[-1]
    if last_word in lexicon.connectives or last_word[-1] in ",;，、":
        return adjacent or not following.text[0].isupper()
    if not adjacent:
        return False
    if ENUMERATOR.match(following.text):
        # What a wrap has brought to the margin, as in "Exhibit / 4. The" or "U. / S. 90", numbers nothing.
        is_open = not line.finished or lexicon.is_abbreviation(last_word[:-1])
        return is_open and _is_full(line, following, wrapping)
    if following.text[0].islower() or (last_word[-1] == "." and lexicon.is_leading(last_word[:-1])):
        return True
    return _is_full(line, following, wrapping)


def _is_full(line: _Line, following: _Line, wrapping: _Wrapping | None) -> bool:
    """Whether the next word would hardly have fitted on the line. Proportional type blurs the margin."""
    if wrapping is None or (line.text.isupper() and not following.text.isupper() and not line.finished):
        return False
    next_word = following.text[:_TAIL].split()[0]
    needed = 1 if _STARTS_IN_HAN.match(next_word) and not next_word.isascii() else len(next_word) + 1
    return 0.9 * wrapping.width - needed <= len(line.text) <= 1.5 * wrapping.width


def _columns(line: _Line) -> Iterator[Span]:
    """The fields of a header line, which tabs or wide gaps set apart."""
    start = line.start
    for gap in _COLUMN_GAP.finditer(line.text):
        yield Span(start, line.start + gap.start())
        start = line.start + gap.end()
    yield Span(start, line.end)
