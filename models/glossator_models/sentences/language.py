"""The language that a text is mostly written in."""

import pycld2
import regex

_WINDOW = 1000
_WINDOWS = 4
_HAN = regex.compile(r"\p{Han}")
_KANA_OR_HANGUL = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]")
_WORD = regex.compile(r"[^\P{L}\p{Han}]+")
# CLD2 refuses control characters and surrogates.
_UNPRINTABLE = regex.compile(r"\p{C}")


def detect_language(text: str) -> str:
    """A code such as "en", "zh" or "de", judged from a sample; "en" if it is too short to tell."""
    sample = _UNPRINTABLE.sub(" ", _sample(text))
    # A Han character says about as much as a word, where CLD2 would weigh the two scripts by their bytes.
    if len(_HAN.findall(sample)) > len(_WORD.findall(sample)) and not _KANA_OR_HANGUL.search(sample):
        return "zh"
    reliable, _, ranking = pycld2.detect(sample, isPlainText=True)
    code: str = ranking[0][1].partition("-")[0]
    return code if reliable and code not in ("un", "xx") else "en"


def _sample(text: str) -> str:
    """Windows from all over the text, since a decision opens with names and numbers."""
    step = max(_WINDOW, len(text) // _WINDOWS)
    return "".join(text[start : start + _WINDOW] for start in range(0, len(text), step))
