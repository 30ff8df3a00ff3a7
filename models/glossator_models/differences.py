"""How a sentence's words differ from the seed's: "is related to" sits next to "is not related to"."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

import regex
from rapidfuzz.distance import LCSseq

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORD = regex.compile(rf"[\w--[{_UNSPACED}]]+(?:(?<=\d)[.,]\d+)*(?:['’]t\b)?|\X", regex.V1)
_NEGATION = regex.compile(r"no|not|never|nor|neither|none|cannot|without|\w+n['’]t|[不未无没非否無沒]")
_NEAR_SHARE = 0.5
_LONGEST = 4_000
"""Words past this many are not compared, since comparing takes time in proportion to both lengths."""


class Change(StrEnum):
    SAME = "same"
    CHANGED = "changed"
    """To be highlighted: a word that sets a near copy apart, or a negation that the seed lacks."""
    MISSING = "missing"
    """Words of the seed that a near copy leaves out. They are not part of the sentence."""
    UNLIKE = "unlike"
    """Other words in a sentence that is worded differently throughout, where highlights would hide everything."""


class Piece(NamedTuple):
    text: str
    change: Change


def mark_differences(seed: str, text: str) -> list[Piece]:
    """Joined, the pieces that are not `MISSING` give `text`. Case and spacing are no difference."""
    joined = groupby(_pieces(seed, text), key=lambda piece: piece.change)
    return [Piece("".join(piece.text for piece in run), change) for change, run in joined]


def differs_by_negation(seed: str, text: str) -> bool:
    """Whether `text` is a near copy of `seed` that adds or drops a negation, and so may say the opposite."""
    pieces = list(_pieces(seed, text))
    if any(piece.change is Change.UNLIKE for piece in pieces):
        return False
    differing = (
        word[0].casefold() for piece in pieces if piece.change is not Change.SAME for word in _words(piece.text)
    )
    return any(map(_NEGATION.fullmatch, differing))


def _words(text: str) -> list[regex.Match[str]]:
    return [word for word in _WORD.finditer(text) if not word[0].isspace()][:_LONGEST]


def _pieces(seed: str, text: str) -> Iterator[Piece]:
    theirs, ours = _words(seed), _words(text)
    wanted, given = ([word[0].casefold() for word in words] for words in (theirs, ours))
    blocks = LCSseq.editops(wanted, given).as_matching_blocks()
    if sum(block.size for block in blocks) >= _NEAR_SHARE * max(len(wanted), len(given)):
        changes, missing = [Change.CHANGED] * len(given), {}
        a = b = 0
        for block in blocks:
            changes[block.b : block.b + block.size] = [Change.SAME] * block.size
            # Words that were replaced need no mention, unless they turned the meaning round.
            if block.a > a and (block.b == b or any(map(_NEGATION.fullmatch, wanted[a : block.a]))):
                missing[b] = seed[theirs[a].start() : theirs[block.a - 1].end()]
            a, b = block.a + block.size, block.b + block.size
    else:
        known, missing = set(wanted), {}
        changes = [
            Change.SAME if word in known else Change.CHANGED if _NEGATION.fullmatch(word) else Change.UNLIKE
            for word in given
        ]
    end, last = 0, Change.SAME
    for place, (word, change) in enumerate(zip(ours, changes, strict=True)):
        if word.start() > end:
            yield Piece(text[end : word.start()], change if change is last else Change.SAME)
        if place in missing:
            yield Piece(missing[place], Change.MISSING)
        yield Piece(word[0], change)
        end, last = word.end(), change
    if len(ours) in missing:
        yield Piece(missing[len(ours)], Change.MISSING)
    if end < len(text):
        yield Piece(text[end:], Change.SAME)
