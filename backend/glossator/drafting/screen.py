"""A revision as the regions of `label_config/revision.xml`, and a clerk's mark as a position."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from uuid import uuid4

from glossator.records import Origin, Region
from glossator_models.documents import Span
from glossator_models.revision.insertion import insert_sentence
from glossator_models.revision.reviser import Alternative, Revision
from glossator_models.revision.words import HAN
from glossator_models.sentences import split_sentences

NOTHING_PROPOSED = "Nothing seems to be missing. To see a sentence anyway, mark a place in the draft."
NONE_FOUND = "The facts offer nothing that the draft does not say already."
_EDGE = re.compile(rf"\W*(?:[{HAN}]{{1,3}}|\w+(?:(?<=\d)[.,]\d+)*)")


class Decision(StrEnum):
    ACCEPT = "Accept"
    EDIT = "Edit"
    NOTHING = "Nothing is missing"


def opening(facts: str, draft: str, revision: Revision) -> Iterator[Region]:
    """What a task opens with."""
    for span in revision.unsupported:
        yield _highlight("notes", "Not in the facts", draft, span)
    if revision.suggested:
        yield _gap(draft, revision.position)
        yield from _proposal(facts, draft, revision, "Supports the proposal")
    else:
        yield from unchanged(draft, NOTHING_PROPOSED)
        yield _fill("decision", Decision.NOTHING)


def answer(facts: str, draft: str, revision: Revision) -> Iterator[Region]:
    """The reply to a mark. The editor replaces text and choices with it, but can only add highlights."""
    if revision.suggested:
        yield from _proposal(facts, draft, revision, "Supports your mark")
    else:
        yield from unchanged(draft, NONE_FOUND)


def unchanged(draft: str, message: str) -> list[Region]:
    return [_fill("proposal", message), _fill("grounds", ""), _fill("alternatives", ""), _fill("revised", draft)]


def marked_position(draft: str, marked: Sequence[Region]) -> int | None:
    """The end of the last sentence that the newest mark touches or, for "Before", the start of the first."""
    mark = next((region for region in reversed(marked) if region.control == "mark"), None)
    if mark is None or mark.span is None:
        return None
    sentences = split_sentences(draft)
    if mark.values[0].startswith("Before"):
        return next((start for start, end in sentences if end > mark.span.start), len(draft))
    return next((end for start, end in reversed(sentences) if start < mark.span.end), 0)


def _proposal(facts: str, draft: str, revision: Revision, label: str) -> Iterator[Region]:
    for span in revision.support:
        yield _highlight("support", label, facts, span)
    others = [f"{other.sentence}\n{_grounds(facts, other)}".strip() for other in revision.alternatives]
    yield _fill("proposal", revision.sentence)
    yield _fill("grounds", _grounds(facts, revision))
    yield _fill("alternatives", *others or [""])
    yield _fill("revised", insert_sentence(draft, revision.sentence, revision.position))
    yield _fill("decision", Decision.ACCEPT)


def _grounds(facts: str, proposal: Revision | Alternative) -> str:
    """Highlights may be pages down, so the supporting sentences are quoted too."""
    quotes = [" ".join(facts[start:end].split()) for start, end in proposal.support]
    if quotes == [proposal.sentence]:
        return "(Word for word in the facts.)"
    return "\n".join(f"Facts: “{quote}”" for quote in quotes)


def _gap(draft: str, position: int) -> Region:
    """A region cannot be empty, so it covers the word before the gap, or the one after at a line's start."""
    before = draft[:position].rstrip(" \t\u3000")
    if before[-1:].strip() and (word := _EDGE.match(before[::-1])):
        return _highlight("notes", "Gap after this", draft, Span(len(before) - word.end(), len(before)))
    word = _EDGE.match(draft, position)
    span = Span(*word.span()) if word else Span(max(0, position - 1), len(draft))
    return _highlight("notes", "Gap before this", draft, span)


def _highlight(control: str, label: str, text: str, span: Span) -> Region:
    # An id that is already on the screen breaks the editor, so none is used twice.
    return Region(control, (label,), span, text[span.start : span.end], Origin.SUGGESTION, id=uuid4().hex[:10])


def _fill(control: str, *values: str) -> Region:
    return Region(control, tuple(map(str, values)), origin=Origin.SUGGESTION)
