"""How near proposed sentences come to the removed ones. Scores are from 0 to 100.

The libraries' own tokenisers drop Chinese or leave it uncut, so they are given ours.
"""

import re
import unicodedata
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics.bleu import BLEU

from glossator_models.revision.words import words

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class Rouge(NamedTuple):
    rouge_1: float
    rouge_2: float
    rouge_l: float


class Bleu(NamedTuple):
    bleu_1: float
    bleu_2: float
    bleu_n: float
    """The mean of BLEU-1 to BLEU-4."""


class _Words:
    tokenize = staticmethod(words)


def rouge(candidates: Sequence[str], references: Sequence[str]) -> Rouge:
    """The mean F1 of each candidate against its reference, over words without punctuation."""
    kinds = ["rouge1", "rouge2", "rougeL"]
    scorer = RougeScorer(kinds, tokenizer=_Words())
    scores = [scorer.score(*pair) for pair in zip(references, candidates, strict=True)]
    return Rouge(*(100 * fmean(score[kind].fmeasure for score in scores) for kind in kinds))


def bleu(candidates: Sequence[str], references: Sequence[str]) -> Bleu:
    """Corpus BLEU without smoothing, over the same words as `rouge`."""
    written, wanted = ([" ".join(words(text)) for text in texts] for texts in (candidates, references))
    scores = [
        BLEU(tokenize="none", smooth_method="none", max_ngram_order=order).corpus_score(written, [wanted]).score
        for order in (1, 2, 3, 4)
    ]
    return Bleu(scores[0], scores[1], fmean(scores))


def has_foreign_number(sentence: str, facts: str, draft: str) -> bool:
    """Whether the sentence has a number, in digits, that is in neither text.

    It shares no code with the reviser's own check, so that it can catch that check's mistakes.
    """
    return not _numbers(sentence) <= _numbers(facts) | _numbers(draft)


def _numbers(text: str) -> set[str]:
    # A full-width comma between digits parts two numbers, and NFKC would make it join them.
    return set(_NUMBER.findall(unicodedata.normalize("NFKC", text.replace("，", " "))))
