"""Finding where in a document's text a label from a file belongs."""

import html
import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from glossator.labelling.marks import anchor
from glossator_models.documents import Span


class Finder:
    """Finds sentences given in reading order, whatever became of their spaces and line breaks."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._cursor = 0
        self._taken: set[int] = set()

    def place(self, start: int | None, end: int | None, quote: str) -> Span | None:
        """Offsets count where the quoted words agree. They may have been counted in UTF-16, or before CRLF."""
        if start is not None and end is not None:
            if 0 <= start < end <= len(self.text) and (not quote or self.text[start:end].split() == quote.split()):
                return Span(start, end)
            if not quote:
                return None
            if near := anchor(self.text, Span(max(start, 0), end), quote):
                return near
        return self._find(quote) or self._find(html.unescape(quote))

    def carry(self, span: Span, other: "Finder") -> Span | None:
        """Where `span` is in a text that differs from this one only in white space."""
        start, end = map(self._count_before, span)
        return other._unsqueezed(start, end) if start < end else None

    @cached_property
    def _squeezed(self) -> tuple[str, list[int], list[int]]:
        """The text without white space, and where each word starts in that and in the text."""
        words = list(re.finditer(r"\S+", self.text))
        starts = [0, *accumulate(len(word[0]) for word in words)]
        return "".join(word[0] for word in words), starts, [word.start() for word in words]

    def _find(self, quote: str) -> Span | None:
        squeezed, _, _ = self._squeezed
        if not (wanted := "".join(quote.split())):
            return None
        found = squeezed.find(wanted, self._cursor)
        if found < 0:
            found = first = squeezed.find(wanted)
            while found in self._taken:
                found = squeezed.find(wanted, found + 1)
            found = first if found < 0 else found
        if found < 0:
            return None
        self._taken.add(found)
        self._cursor = found + len(wanted)
        return self._unsqueezed(found, self._cursor)

    def _count_before(self, offset: int) -> int:
        _, starts, real = self._squeezed
        word = bisect_right(real, offset) - 1
        return min(starts[word] + offset - real[word], starts[word + 1]) if word >= 0 else 0

    def _unsqueezed(self, start: int, end: int) -> Span:
        _, starts, real = self._squeezed

        def offset(position: int) -> int:
            word = bisect_right(starts, position) - 1
            return real[word] + position - starts[word]

        return Span(offset(start), offset(end - 1) + 1)
