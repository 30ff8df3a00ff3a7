"""Cases, and the training pairs made from published judgments and from people's edits."""

from dataclasses import dataclass

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from glossator_models.documents import Span
from glossator_models.errors import InputError
from glossator_models.revision.words import is_word
from glossator_models.sentences import split_sentences

MAX_CHARACTERS = 1_000_000
# From this similarity (0 to 100), a changed sentence is the draft's own reworded, and not a new one.
_REWORDED = 60


@dataclass(frozen=True)
class Case:
    """A judgment's facts and the court's view; `masked` is the view's sentence to take out for a draft."""

    id: str
    facts: str
    view: str
    masked: Span | None = None


@dataclass(frozen=True)
class Pair:
    """A draft and the sentence that belongs at `position` in it; both are None if nothing is missing.

    Several pairs may share an id, which names their case.
    """

    id: str
    facts: str
    draft: str
    sentence: str | None
    position: int | None


def check_draft(facts: str, draft: str, position: int | None = None) -> None:
    """Raise the `InputError` that `Reviser.revise` would, without loading a model."""
    if not is_word(facts):
        raise InputError("The facts are empty. Give the facts of the case: every proposal is drawn from them.")
    if not is_word(draft):
        raise InputError("The draft is empty. Write at least one sentence of the court's view first.")
    if len(facts) + len(draft) > MAX_CHARACTERS:
        raise InputError(
            f"The facts and the draft have {len(facts) + len(draft):,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}. Give the part of the facts that the draft is about."
        )
    if position is not None and not 0 <= position <= len(draft):
        raise InputError(f"Position {position} is outside the draft, which has {len(draft)} characters.")


def pair_from_case(case: Case) -> Pair:
    """The view without its masked sentence, and that sentence."""
    if case.masked is None:
        raise InputError(f"Case {case.id} has no `masked` sentence. Run `glossator drafts` on it first.")
    start, end = case.masked
    before, after = case.view[:start], case.view[end:]
    # A doubled or leading space would give the gap away, and no real draft has one.
    if not before or before[-1].isspace():
        after = after.lstrip(" ")
    return Pair(case.id, case.facts, before + after, case.view[start:end].strip(), start)


def pairs_from_edit(id: str, facts: str, draft: str, revised: str) -> list[Pair]:
    """One pair per sentence that `revised` adds to `draft`, or one "nothing is missing" pair if it adds none.

    An emptied text says nothing about the draft, and gives no pair.
    """
    spans = split_sentences(draft)
    old = [draft[start:end] for start, end in spans]
    new = [revised[start:end] for start, end in split_sentences(revised)]
    if not new:
        return []
    pairs = []
    kept = 0
    for change in Indel.opcodes(old, new):
        if change.tag == "equal":
            kept = change.src_end
        if change.tag != "insert":
            continue
        for sentence in new[change.dest_start : change.dest_end]:
            gone = [row for row in range(len(old)) if old[row] not in new]
            source = next((row for row in gone if _rewords(sentence, old[row])), None)
            if source is not None:
                kept = max(kept, source + 1)
            elif sentence not in old:
                position = spans[kept].start if kept < len(spans) else len(draft.rstrip())
                pairs.append(Pair(id, facts, draft, sentence, position))
    return pairs or [Pair(id, facts, draft, None, None)]


def _rewords(sentence: str, original: str) -> bool:
    return fuzz.ratio(sentence, original) >= _REWORDED or sentence[:-1] in original or original[:-1] in sentence
