"""A sentence's wording: which words, marks and pairs of them it holds."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

_BITS = 20
WORDING_COLUMNS = 1 << _BITS

# Scripts written without spaces (Thai, kana, Chinese) are taken a character at a time.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_TOKEN = re.compile(rf"[^\W{_UNSPACED}]+|\S")
_DIGIT = re.compile(r"\d")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_BATCH = 10_000


def folded(text: str) -> str:
    """Without differences of case, spacing or full-width letters."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def has_words(sentence: str) -> bool:
    """Paragraph numbers and ruled lines have none."""
    return _LETTERS.search(sentence) is not None


def wording_matrix(sentences: Sequence[str]) -> csr_array:
    """One row per sentence, with a 1 for each of its hashed tokens and pairs of adjacent tokens.

    Case and the value of digits are dropped. Punctuation is kept, and so is which token comes first, because
    they tell a citation or a heading from prose.
    """
    cells = [_cells(sentences, start) for start in range(0, len(sentences), _BATCH)]
    found = np.concatenate([np.empty(0, np.int64), *cells])
    starts = np.searchsorted(found, np.arange(len(sentences) + 1) << _BITS)
    return binary_rows(found & (WORDING_COLUMNS - 1), starts)


def binary_rows(columns: np.ndarray, starts: np.ndarray) -> csr_array:
    """The wording matrix whose row `i` holds `columns[starts[i]:starts[i + 1]]`."""
    return csr_array(
        (np.ones(len(columns), np.float32), columns.astype(np.int32, copy=False), starts.astype(np.int32)),
        shape=(len(starts) - 1, WORDING_COLUMNS),
    )


def _cells(sentences: Sequence[str], start: int) -> np.ndarray:
    """The sorted, distinct `row << _BITS | column` of one batch."""
    tokens = [_TOKEN.findall(_DIGIT.sub("0", text.lower())) for text in sentences[start : start + _BATCH]]
    flat = list(chain.from_iterable(tokens))
    code = {token: crc32(token.encode(errors="surrogatepass")) + 1 for token in set(flat)}
    words = np.fromiter(map(code.__getitem__, flat), np.uint64, len(flat)) * _MIXER
    rows = np.repeat(np.arange(start, start + len(tokens)), [len(row) for row in tokens])
    before = np.roll(words, 1)
    before[np.diff(rows, prepend=-1) != 0] = 1
    pairs = (before ^ (words >> np.uint64(29))) * _MIXER
    columns = (np.stack([words, pairs]) >> np.uint64(64 - _BITS)).astype(np.int64)
    cells = np.sort(rows << _BITS | columns, axis=None)
    distinct: np.ndarray = cells[np.diff(cells, prepend=-1) != 0]
    return distinct
