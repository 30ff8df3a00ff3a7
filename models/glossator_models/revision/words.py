"""Tokens of Chinese and of languages written with spaces, and joining them back."""

import re
from collections.abc import Iterable

import rjieba

HAN = "\u3400-\u9fff"
_HAN = re.compile(f"[{HAN}]")
_SPACED_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|\w+(?:['’-]\w+)*|\S")
_WIDE = re.compile(f"[{HAN}\u3000-\u303f\uff00-\uffef]|⟨[{HAN}]")
_CLOSERS = frozenset(".,;:!?%)]”’/")
_OPENERS = frozenset("([$£€“‘/")


def is_chinese(text: str) -> bool:
    """Whether Chinese characters carry the text; a quoted name in an English sentence does not count."""
    sample = text[:2000]
    return 8 * len(_HAN.findall(sample)) > len(sample)


def tokenize(text: str) -> list[str]:
    """Words and punctuation marks as written, without white space. Chinese is cut into jieba's words."""
    if _HAN.search(text):
        return [token for token in rjieba.cut(text, True) if not token.isspace()]
    return _SPACED_TOKEN.findall(text)


def is_word(token: str) -> bool:
    return token.isalnum() or any(character.isalnum() for character in token)


def words(text: str) -> list[str]:
    """The lower-case tokens without punctuation: what ROUGE is counted over."""
    return [token for token in tokenize(text.lower()) if is_word(token)]


def join(tokens: Iterable[str]) -> str:
    """Tokens as running text, with spaces where the script has them."""
    pieces: list[str] = []
    quoted, glued = False, True
    for token in tokens:
        closes = token in _CLOSERS or (token == '"' and quoted)
        if not (glued or closes or _WIDE.match(token)):
            pieces.append(" ")
        pieces.append(token)
        quoted ^= token == '"'
        glued = token in _OPENERS or (token == '"' and quoted) or bool(_WIDE.match(token[-1:]))
    return "".join(pieces)
