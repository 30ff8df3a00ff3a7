"""The gate that keeps other cases' names, dates, amounts and case numbers out of a proposed sentence.

Finding names is never complete, so the gate does not rest on that alone: a word that this case lacks passes
only if it is known to be an ordinary one.
"""

import re
from functools import cached_property
from itertools import pairwise

import numpy as np
import rjieba

from glossator_models.revision.figures import NUMERALS, figures
from glossator_models.revision.names import ORGANISATIONS, find_names, is_surname
from glossator_models.revision.precedents import Precedents
from glossator_models.revision.reading import WORD_BITS, Reading, Terms, term, with_pairs, word_terms
from glossator_models.revision.slots import SLOT
from glossator_models.revision.words import HAN, is_chinese, is_word, tokenize

# A word is ordinary once this many cases hold it, and this share of them.
_ORDINARY_CASES, _ORDINARY_SHARE = 12, 0.01
# A word states a fact if the facts hold it in this share of the cases whose added sentence does.
_FACTUAL = 0.72
_NAME_TAGS = ("nr", "ns", "nt", "nz", "eng")
_BODY = re.compile(f"(?:{ORGANISATIONS}|人民法院|法院|人民检察院|检察院|公安局|派出所|[省市县区镇乡村路街])")
_ANY_BODY = frozenset(
    {
        "该",
        "本",
        "的",
        "在",
        "向",
        "到",
        "与",
        "和",
        "人民",
        "一审",
        "二审",
        "原审",
        "初审",
        "保险",
        "最高",
        "中级",
    }
)
# Nouns of any judgment, and words that jieba takes for names. They need no precedents to vouch for them.
_COURT_WORDS = frozenset(
    "人民法院 法院 本院 本院认为 公安机关 检察机关 公诉机关 司法机关 一审判决 原被告 当事人 双方 本案 事实 证据 法律 "  # noqa: SIM905
    "依法 合法 关系 理由 情节 情况 责任 义务 权利 罪行 罪名 犯罪事实 从宽 从宽处理 应予以 查明 陈述 故 综上".split()
)
# Parts of Uyghur, Tibetan and Mongolian names, some of which jieba lists as common nouns.
_TRANSCRIBED = re.compile("买提|[木合]江|古丽|阿[卜不布依]|扎西|卓玛|[巴吐]尔|巴[特图]")
_CAPITALS = re.compile(r"[^\W\d_a-z\u3400-\u9fff][^\W\d_]*(?:[.'’&-]?\s?(?:of |the |& )?[A-ZÀ-Þ][^\W\d_]*)*")
_OPENERS = frozenset(
    "a accordingly additionally after although as at based because by consequently despite finally for "  # noqa: SIM905
    "furthermore given having he hence her here his however i if in indeed it its likewise moreover nevertheless "
    "no none nor on she similarly since such that the their there therefore these they this those thus to under "
    "upon we when where while with".split()
)


class Gate:
    """Judges clauses for one case."""

    def __init__(self, reading: Reading, precedents: Precedents) -> None:
        self._reading = reading
        self._precedents = precedents
        self._ordinary = max(_ORDINARY_CASES, _ORDINARY_SHARE * len(precedents))

    def passes(self, sentence: str) -> bool:
        """The last check, on the very text to be shown, whatever it was made from."""
        names = (*find_names(sentence), *_capitalised(sentence))
        return all(map(self._has_figure, figures(sentence))) and all(map(self._has_text, names))

    def admits(self, hidden: str, source: Terms | None) -> bool:
        """Whether a clause from elsewhere can be said of this case. `source` is the facts that it was said of."""
        pieces = SLOT.split(hidden)[::2]
        if is_chinese("".join(pieces)):
            return all(self._admits_chinese(piece, source) for piece in pieces)
        tokens = [token for piece in pieces for token in tokenize(piece) if is_word(token)]
        return not any(self._states_fact(token, source) for token in tokens if term(token) not in self._words)

    def attested(self, hidden: str) -> bool:
        """Whether a generated clause is ordinary wording throughout: the seq2seq garbles what it copies at length."""
        spread = self._precedents.spread[self._precedents.columns(with_pairs(word_terms(hidden)))]
        balanced = all(hidden.count(opening) == hidden.count(closing) for opening, closing in ("《》", "（）", "“”"))
        return balanced and bool(np.all(spread >= self._ordinary))

    def _admits_chinese(self, piece: str, source: Terms | None) -> bool:
        tagged = rjieba.tag(piece)
        for word, tag in tagged:
            if is_word(word) and term(word) not in self._words and not self._is_plain(word, tag, source):
                return False
        for (first, _), (second, _) in pairwise(tagged):
            if first + second in self._reading.text or not (is_word(first) and is_word(second)):
                continue
            # Ordinary words still make names: 宏图 + 公司, 向 + 阳, 李 + 光明.
            body = _BODY.fullmatch(second) and first not in _ANY_BODY
            person = len(first) == 1 and is_surname(first) and len(second) < 3
            if body or (person and not self._is_ordinary(term(first) << WORD_BITS | term(second))):
                return False
        return True

    def _is_plain(self, word: str, tag: str, source: Terms | None) -> bool:
        """Whether a word that the case does not use is neither a name nor a fact."""
        if len(word) > 1 and word in self._reading.text:
            return True
        if word in _COURT_WORDS:
            return not (self._is_ordinary(term(word)) and self._states_fact(word, source))
        if tag.startswith(_NAME_TAGS) or _TRANSCRIBED.search(word) or re.search(f"[^{HAN}]|某|^[{NUMERALS}]+$", word):
            return False
        if self._states_fact(word, source):
            return False
        if self._is_ordinary(term(word)):
            return True
        # A rare word passes only as a part of speech that no name has.
        speech = tag[0] in ("pcudr" if len(word) == 1 else "pcudrvail") and rjieba.has_word(word)
        return speech and not (is_surname(word[0]) and len(word) < 4)

    def _states_fact(self, word: str, source: Terms | None) -> bool:
        key = term(word)
        if not self._is_ordinary(key):
            return source is None or (key in source and word.lower() not in _OPENERS)
        _, added = self._precedents.counts[:, :, self._column(key)]
        return bool(added[1] + added[3] > _FACTUAL * (added.sum() + 1))

    def _is_ordinary(self, key: int) -> bool:
        return bool(self._precedents.spread[self._column(key)] >= self._ordinary)

    def _column(self, key: int) -> int:
        return int(self._precedents.columns(np.array([key]))[0])

    @cached_property
    def _words(self) -> frozenset[int]:
        return frozenset([*self._reading.fact_terms.tolist(), *self._reading.draft_terms.tolist()])

    def _has_text(self, text: str) -> bool:
        if not text.isascii():
            return text in self._reading.text
        return _holds(self._reading.text, text, "[A-Za-z]", "[A-Za-z]")

    def _has_figure(self, figure: str) -> bool:
        """500元 is not in 1500元, nor 5 in 5,000."""
        if figure[0].isdigit():
            return _holds(self._reading.text, figure, r"\d[.,]?", r"[.,]?\d" if figure[-1].isdigit() else "(?!)")
        return _holds(self._reading.text, figure, f"[{NUMERALS}]", r"[.,]?\d" if figure[-1].isdigit() else "(?!)")


def _holds(text: str, part: str, not_after: str, not_before: str) -> bool:
    start = text.find(part)
    while start >= 0:
        end = start + len(part)
        if not re.search(f"(?:{not_after})$", text[max(0, start - 2) : start]) and not re.match(
            not_before, text[end : end + 2]
        ):
            return True
        start = text.find(part, start + 1)
    return False


def _capitalised(sentence: str) -> list[str]:
    """Each run of capitalised words, whole, so that two people's names cannot make a third."""
    runs = []
    for run in _CAPITALS.findall(sentence):
        first, _, rest = run.partition(" ")
        run = rest if first.lower() in _OPENERS else run
        if run and not run.islower():
            runs.append(run)
    return runs
