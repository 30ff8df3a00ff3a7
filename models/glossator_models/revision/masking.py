"""Choosing the sentence to take out of a view: the top BERTScore F1 against any sentence of the facts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache as memoised
from pathlib import Path

import numpy as np

from glossator_models.errors import InputError
from glossator_models.progress import Progress, no_progress
from glossator_models.revision.bertscore import MODELS, BertScorer
from glossator_models.revision.cases import Case
from glossator_models.sentences import detect_language, split_sentences
from glossator_models.wording import wording_matrix

# A pair that shares this much less wording than the best pair does (Dice coefficient) almost never wins.
# Dropping the sentences that are only in such pairs halves the text to encode.
_HOPELESS = 0.18
# About four standard deviations of int8's error in F1. A lead smaller than this is settled in float32.
_CLOSE = 0.01


def mask_views(cases: Sequence[Case], cache: Path, progress: Progress = no_progress) -> list[Case]:
    """The cases, with `masked` filled where it was None."""
    return list(iter_masked(cases, cache, progress))


def iter_masked(
    cases: Sequence[Case], cache: Path, progress: Progress = no_progress, *, all_pairs: bool = False
) -> Iterator[Case]:
    """`mask_views`, one case at a time. A case that cannot be masked is refused before the first result.

    `all_pairs` also scores the sentences that share little wording with the other side.
    """
    for case in cases:
        for field, text in (("facts", case.facts), ("view", case.view)):
            if case.masked is None and not split_sentences(text):
                raise InputError(f"Case {case.id} has no text in `{field}`. Fill it in, or remove the case.")

    @memoised
    def scorer(language: str, exact: bool) -> BertScorer:
        return BertScorer.for_language(language, cache, exact=exact)

    done, total = 0, sum(case.masked is None for case in cases)
    for case in cases:
        if case.masked is None:
            progress("Masking", done, total)
            language = detect_language(case.view)
            language = language if language in MODELS else ""
            spans = split_sentences(case.view)
            view = [case.view[start:end] for start, end in spans]
            facts = [case.facts[start:end] for start, end in split_sentences(case.facts)]
            if not all_pairs:
                rows, columns = _contenders(view, facts)
                spans, view = [spans[row] for row in rows], [view[row] for row in rows]
                facts = [facts[column] for column in columns]
            best = _closest(view, facts, scorer(language, False), scorer(language, True))
            case = replace(case, masked=spans[best])
            progress("Masking", done := done + 1, total)
        yield case


def _contenders(view: list[str], facts: list[str]) -> tuple[list[int], list[int]]:
    ours, theirs = wording_matrix(view), wording_matrix(facts)
    sizes = ours.sum(axis=1)[:, None] + theirs.sum(axis=1)
    dice = 2 * (ours @ theirs.T).toarray() / np.maximum(sizes, 1)
    hopeful = dice >= dice.max() - _HOPELESS
    return np.flatnonzero(hopeful.any(axis=1)).tolist(), np.flatnonzero(hopeful.any(axis=0)).tolist()


def _closest(view: list[str], facts: list[str], quick: BertScorer, exact: BertScorer) -> int:
    if len(view) == 1:
        return 0
    facts = list(dict.fromkeys(facts))
    table = quick.f1_table(view, facts)
    rows, columns = np.nonzero(table >= table.max() - _CLOSE)
    if rows[0] == rows[-1]:
        return int(rows[0])
    settled = exact.score([view[row] for row in rows], [facts[column] for column in columns]).f1
    # Rounded, so that of two sentences that both stand in the facts word for word, the first wins.
    return int(rows[settled.round(5).argmax()])
