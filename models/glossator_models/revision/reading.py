"""A case cut into sentences, clauses and terms. A term is a word or a pair of neighbouring words, as a number."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from glossator_models.documents import Span
from glossator_models.revision.slots import SLOT, Slots, slot_tokens
from glossator_models.revision.words import is_chinese, is_word
from glossator_models.sentences import split_sentences

Terms = NDArray[np.int64]
Floats = NDArray[np.floating]

WORD_BITS = 31
_MARKS = re.compile(r"[“（(《〔【]|[”）)》〕】]|[，；：]|(?<!\d)[,:]|[,:](?!\d)|(?<![a-z]);")
_QUOTATION = re.compile("“[^“”]*”")
_OPENING, _CLOSING = "“（(《〔【", "”）)》〕】"


@lru_cache(maxsize=1 << 17)
def term(token: str) -> int:
    """A word's term; 0 for punctuation."""
    return crc32(token.lower().encode()) >> 1 | 1 if is_word(token) else 0


def encodable(text: str) -> str:
    """`text` with a question mark for each half of a broken emoji, which JSON allows and the tokeniser refuses."""
    return text.encode(errors="replace").decode()


def word_terms(hidden: str) -> Terms:
    """The words of a text with slots, in order."""
    return np.fromiter(filter(None, map(term, slot_tokens(hidden))), np.int64)


def with_pairs(words: Terms) -> Terms:
    return np.concatenate([words, words[:-1] << WORD_BITS | words[1:]])


def is_pair(terms: Terms) -> NDArray[np.bool_]:
    return terms >> WORD_BITS > 0


def joined(parts: Sequence[Terms]) -> Terms:
    return np.concatenate([np.empty(0, np.int64), *parts])


def distinct(terms: Terms) -> Terms:
    """Sorted, and several times as fast as `np.unique`, which hashes."""
    terms = np.sort(terms)
    new = np.ones(len(terms), bool)
    np.not_equal(terms[1:], terms[:-1], out=new[1:])
    return terms[new]


def columns(vocabulary: Terms, terms: Terms) -> NDArray[np.intp]:
    """Each term's place in the sorted `vocabulary`; one past its end for a term that it lacks."""
    if not len(vocabulary):
        return np.zeros(len(terms), np.intp)
    places = np.searchsorted(vocabulary, terms)
    return np.where(vocabulary.take(places, mode="clip") == terms, places, len(vocabulary))


def bags(vocabulary: Terms, rows: Sequence[Terms]) -> csr_array:
    """How often each row holds each term. The last column gathers the terms outside `vocabulary`."""
    places = columns(vocabulary, joined(rows))
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    matrix = csr_array(
        (np.ones(len(places), np.float32), places.astype(np.int32), starts), (len(rows), len(vocabulary) + 1)
    )
    matrix.sum_duplicates()
    return matrix


def presence(vocabulary: Terms, rows: Sequence[Terms]) -> csr_array:
    """Which terms of `vocabulary` each row of distinct terms holds."""
    places = columns(vocabulary, joined(rows))
    kept = places < len(vocabulary)
    starts = np.append(0, np.cumsum(kept))[np.cumsum([0, *map(len, rows)])]
    return csr_array((np.ones(starts[-1], np.float32), places[kept], starts), (len(rows), len(vocabulary)))


def unit_rows(matrix: csr_array, weights: Floats) -> csr_array:
    """Each row's terms, counted once, weighted and scaled to length one."""
    values = weights[matrix.indices]
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    lengths = np.sqrt(np.bincount(rows, values**2, matrix.shape[0])) + 1e-9
    return csr_array(((values / lengths[rows]).astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


def split_clauses(sentence: str) -> list[str]:
    """A Chinese sentence cut after its commas, but not inside quotes or brackets.

    Chinese clauses can be left out and joined without a change of form. English ones cannot, so they stay whole.
    """
    if not is_chinese(sentence.replace("⟨", "").replace("person#", "")):
        return [sentence]
    cuts, depth = [0], 0
    for mark in _MARKS.finditer(sentence):
        if mark[0] in _OPENING:
            depth += 1
        elif mark[0] in _CLOSING:
            depth = max(0, depth - 1)
        elif not depth:
            cuts.append(mark.end())
    return [sentence[a:b] for a, b in zip(cuts, [*cuts[1:], len(sentence)], strict=True) if a < b]


@dataclass(frozen=True)
class Sentence:
    """A sentence with slots in place of its case's names and amounts."""

    hidden: str

    @cached_property
    def words(self) -> Terms:
        return word_terms(self.hidden)

    @cached_property
    def terms(self) -> Terms:
        return distinct(with_pairs(self.words))

    @cached_property
    def clauses(self) -> list["Sentence"]:
        return [Sentence(clause) for clause in split_clauses(self.hidden)]


def all_terms(sentences: Sequence[Sentence]) -> Terms:
    return distinct(joined([sentence.terms for sentence in sentences]))


@dataclass(frozen=True)
class Reading:
    """A case's facts and draft. Gap `n` is the place before the draft's sentence `n`."""

    text: str
    """The draft, then the facts."""
    slots: Slots
    facts: Sequence[Sentence]
    fact_spans: Sequence[Span]
    draft: Sequence[Sentence]
    draft_spans: Sequence[Span]

    @classmethod
    def of(cls, facts: str, draft: str, position: int | None = None) -> "Reading":
        """A `position` inside a sentence cuts it in two, so that a gap lies there."""
        facts, draft = encodable(facts), encodable(draft)
        text = f"{draft}\n{facts}"
        slots = Slots(text)
        fact_spans, draft_spans = split_sentences(facts), list[Span]()
        for start, end in split_sentences(draft):
            inside = position is not None and start < position < end
            cuts = [start, position or 0, end] if inside else [start, end]
            draft_spans += map(Span, cuts, cuts[1:])

        def read(whole: str, spans: Sequence[Span]) -> list[Sentence]:
            return [Sentence(slots.hide(whole[start:end])) for start, end in spans]

        return cls(text, slots, read(facts, fact_spans), fact_spans, read(draft, draft_spans), draft_spans)

    @cached_property
    def fact_terms(self) -> Terms:
        return all_terms(self.facts)

    @cached_property
    def draft_terms(self) -> Terms:
        return all_terms(self.draft)

    @cached_property
    def amount_terms(self) -> Terms:
        """The amounts of money in the facts."""
        slots = (slot for sentence in self.facts for slot in SLOT.findall(sentence.hidden))
        return np.array([term(slot) for slot in slots if "$" in slot], np.int64)

    @cached_property
    def quoted_gaps(self) -> NDArray[np.bool_]:
        """Per gap, whether it lies inside a quotation, where a new sentence would be put in another's mouth."""
        ends = np.array([0, *(span.end for span in self.draft_spans)])
        quoted = np.zeros(len(ends), bool)
        for quotation in _QUOTATION.finditer(self.text, 0, ends[-1]):
            quoted[ends.searchsorted(quotation.start(), "right") : ends.searchsorted(quotation.end() - 1)] = True
        return quoted

    def gap_at(self, position: int) -> int:
        return sum(span.end <= position for span in self.draft_spans)

    def position_of(self, gap: int) -> int:
        """Between two paragraphs, a sentence ends the first: the second's opening words belong at its head."""
        if gap == 0:
            return self.draft_spans[0].start
        end = self.draft_spans[gap - 1].end
        if gap == len(self.draft) or "\n" in self.text[end : self.draft_spans[gap].start]:
            return end
        return self.draft_spans[gap].start
