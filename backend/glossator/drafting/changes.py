"""What a revision changed in a draft, as the stretches kept, removed and added."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from glossator_models.revision.words import HAN
from glossator_models.sentences import split_sentences

_WORD = re.compile(rf"\r\n|[^\W{HAN}]+|.", re.DOTALL)
_REACH = 20
"""How many sentences on a reworded one is looked for."""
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
    for same, before, after in _compare(_sentences(draft), _sentences(revised)):
        if same:
            found.append(Change("kept", "".join(after)))
            continue
        for old, new in _counterparts(before, after):
            for kept, removed, added in _compare(_WORD.findall(old), _WORD.findall(new)):
                found.append(Change("kept" if kept else "removed", "".join(removed)))
                found.append(Change("added", "" if kept else "".join(added)))
    runs = groupby((change for change in found if change.text), key=lambda change: change.kind)
    return [Change(kind, "".join(change.text for change in run)) for kind, run in runs]


def _sentences(text: str) -> list[str]:
    """Each with the white space after it."""
    cuts = sorted({0, len(text), *(span.start for span in split_sentences(text))})
    return [text[start:end] for start, end in pairwise(cuts)]


def _counterparts(before: list[str], after: list[str]) -> Iterator[tuple[str, str]]:
    """Each reworded sentence with its new wording, and the stretches between those."""
    old = new = 0
    for number, sentence in enumerate(before):
        if match := process.extractOne(sentence, after[new : new + _REACH], scorer=fuzz.ratio, score_cutoff=60):
            yield "".join(before[old:number]), "".join(after[new : new + match[2]])
            yield sentence, match[0]
            old, new = number + 1, new + match[2] + 1
    yield "".join(before[old:]), "".join(after[new:])


def _compare(before: list[str], after: list[str]) -> Iterator[tuple[bool, list[str], list[str]]]:
    if len(before) * len(after) > _MOST_COMPARISONS:
        yield before == after, before, after
        return
    for same, group in groupby(Indel.opcodes(before, after), key=lambda step: step.tag == "equal"):
        steps = list(group)
        first, last = steps[0], steps[-1]
        yield same, before[first.src_start : last.src_end], after[first.dest_start : last.dest_end]
