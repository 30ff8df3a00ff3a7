"""What a revision changed in a draft, as the stretches kept, removed and added."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from glossator_models.revision.words import HAN
from glossator_models.sentences import split_sentences

_WORD = re.compile(rf"\r\n|[^\W{HAN}]+|.", re.DOTALL)
_MOST_COMPARISONS = 10**9
"""Each takes a bit of memory. Beyond this, a rewritten stretch counts as one change."""


class Change(NamedTuple):
    kind: Literal["kept", "removed", "added"]
    text: str


def changes(draft: str, revised: str) -> list[Change]:
    """The kept and removed stretches spell the draft; the kept and added ones spell the revised text.

    Sentences are compared first, so that a new one is a single addition although it shares words with others.
    """
    found: list[Change] = []
    for same, old, new in _compare(draft, revised, _sentences):
        for kept, removed, added in [(same, old, new)] if same else _compare(old, new, _WORD.findall):
            found += [Change("kept", added)] if kept else [Change("removed", removed), Change("added", added)]
    return [change for change in found if change.text]


def _sentences(text: str) -> list[str]:
    """Each with the white space after it."""
    cuts = sorted({0, len(text), *(span.start for span in split_sentences(text))})
    return [text[start:end] for start, end in pairwise(cuts)]


def _compare(old: str, new: str, cut: Callable[[str], list[str]]) -> Iterator[tuple[bool, str, str]]:
    before, after = cut(old), cut(new)
    if len(before) * len(after) > _MOST_COMPARISONS:
        yield old == new, old, new
        return
    for same, group in groupby(Indel.opcodes(before, after), key=lambda step: step.tag == "equal"):
        steps = list(group)
        yield (
            same,
            "".join(before[steps[0].src_start : steps[-1].src_end]),
            "".join(after[steps[0].dest_start : steps[-1].dest_end]),
        )
