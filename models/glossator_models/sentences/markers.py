"""Paragraph numbers, footnote numbers and page marks: they stand before a sentence and are no part of it."""

import re

from glossator_models.sentences.lexicon import Lexicon

_ORDINAL = r"(?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,6})"
ENUMERATOR = re.compile(
    rf"""(?:
        \({_ORDINAL}\) | (?!v\.){_ORDINAL}[.)] | \d{{1,3}}(?:\.\d{{1,2}}){{1,4}}\.? | \[(?:\d{{1,3}}|\*+)\]
      | \{{?¶\s?\d{{1,4}}[.}}]? | [•▪●◦]
    )(?=\s)""",
    re.VERBOSE,
)
# Where a page of a printed report begins: "*633", "606*606", "[*12]", "<714 F.2d 1243>".
_PAGE_MARK = re.compile(r"(?:\d{0,5}\*{1,3}\d{1,5}|\[\*{1,3}\d{1,5}\]|<\d[^<>\n]{1,24}\d>)(?=\s)")
_BARE_NUMBER = re.compile(r"\d{1,3}(?=\s+([^\W\d]+)\b)")
_FIRST_LETTER = re.compile(r"\s+[\"“‘'«„\[(]{0,3}(\w)(\.?)")
_LETTER_AT_MARGIN = re.compile(r"(?:^|[\r\n])[ \t]{0,24}([A-Z])\.\s")
_GERMAN_MONTH = re.compile(r"\s+(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|(?:Septem|Okto|Novem|Dezem)ber)\b")


class Markers:
    """Finds the markers of one text."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self._text = text
        self._lexicon = lexicon
        self._letters = {ord(letter) for letter in _LETTER_AT_MARGIN.findall(text)}

    def end_of_marker(self, start: int, limit: int) -> int | None:
        """Where the marker at `start` ends, if there is one and a sentence follows it before `limit`."""
        text = self._text
        if page := _PAGE_MARK.match(text, start, limit):
            return page.end()
        if number := _BARE_NUMBER.match(text, start, limit):
            return number.end() if number[1] in self._lexicon.openers else None
        marker = ENUMERATOR.match(text, start, limit)
        following = marker and _FIRST_LETTER.match(text, marker.end(), limit)
        if not marker or not following or following[1].islower():
            return None
        if self._lexicon.dotted_ordinals and _GERMAN_MONTH.match(text, marker.end(), limit):
            return None
        if marker[0][0].isalpha() and marker[0][1:] == "." and not self._is_in_series(marker[0][0], following):
            return None
        return marker.end()

    def _is_in_series(self, letter: str, following: re.Match[str]) -> bool:
        """Tells the heading "B. Damages" from an initial, and "a. Scope" from "s. 12"."""
        if following[2] or following[1].isdigit():
            return False
        neighbours = (ord(letter) - 1, ord(letter) + 1)
        return letter.islower() or letter in "IVX" or not self._letters.isdisjoint(neighbours)
