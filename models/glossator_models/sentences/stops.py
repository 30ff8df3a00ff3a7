"""Which full stops, question marks and exclamation marks end a sentence.

Legal rules settle the cases that they can. The rest go to a library: nupunkt, trained on US legal text, for
English, and sentencex for other languages. Each judgement reads a bounded context, so the work is linear.
"""

import re
from collections.abc import Iterator
from functools import cached_property

import nupunkt
import sentencex

from glossator_models.sentences.lexicon import lexicon_for

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
CLOSERS = r"\"'”’»›)\]」』）】》"

_FOOTNOTE = r"\d{1,3}|[¹²³⁰⁴-⁹]{1,3}|\*{1,2}|(?:\[(?:[^\[\]\n]|\[\d{1,3}\]){1,20}\]){1,3}"
# French sets a space before a closing quote, and US reports set one between two of them.
_CLOSER = rf"""[{CLOSERS}“‘«]|[ \xa0\u202f][»”](?!\w)|(?<=['’"])[ ]["'](?=\s|$)"""
_STOP = re.compile(
    rf"""(?=[.!?…。！？｡।؟۔])(?:
        (?P<unspaced>[。！？｡।؟۔][。！？!?]*+|(?<=[{HAN}])[!?]++)[”’」』）】》)]*+
      | (?P<mark>[.!?…]++(?:[ \xa0]\.(?!\w))*+)
        (?P<closers>(?:{_CLOSER}){{0,6}}+)
        (?:(?P<footnote>{_FOOTNOTE})[)\]]?)?
    )""",
    re.VERBOSE,
)
_NEXT = re.compile(r"""\s++(?P<openers>(?:["'`“‘«»‹„‚(\[¿¡]\s?){0,4})(?P<word>\w{1,30}|[*<§¶•{])(?P<after>\S?)""")
# Matched against the text before a stop, reversed.
_TOKEN_BACKWARDS = re.compile(rf"(?:[^\W{HAN}]|[.'’])*")
_ELISION = re.compile(r"\w+['’](?=\w{3})")
_HAN = re.compile(rf"[{HAN}]")
_CHINESE_CONTINUATION = re.compile(r"[，、；。]|(?<=[”’」』）】》)\"])[的等之]")
_GLUED_WORD = re.compile(r"(?<=[a-z]{3}\.)[A-Z][a-z]{1,12}(?=[ ,])")
# A volume, a reporter or code, and a page or section: "38 U.S.C. § 5107", "448 F.3d at 1143".
_CITATION = re.compile(r"\d{1,4}\s{1,4}[A-Z][\w.&'\s]{1,24}?(?:§|\bat\s|\d)")
_PARENTHESIS = re.compile(r"\([^()]{0,400}?(?:(?P<sentence>[.!?][\"”’']?\))|\))")
_PARENTHESIS_ENDING = re.compile(r"[^()]{0,30}\)")
_ORDINAL = re.compile(r"(?:\d{1,2}\.)?\d{1,2}|[IVX]+")
_GERMAN_REFERENCE = re.compile(r"(?:§|\b(?:Abs|Art|Nr|Rn|S)\.|Absatz|Artikel|Nummer|Satz)\s+\w+$")

_CONTEXT = 40
_LONGEST_ABBREVIATION = 8


class Stops:
    """Finds the sentence-ending punctuation of one text."""

    def __init__(self, text: str, language: str) -> None:
        self._text = text
        self._language = language
        self._lexicon = lexicon_for(language)
        self._has_capitals = not text.islower()

    def ends(self, start: int, limit: int) -> Iterator[int]:
        """Where sentences end inside a paragraph, closing quotes and footnote numbers included."""
        text = self._text
        quotes, counted = 0, start
        for stop in _STOP.finditer(text, start, limit):
            end = stop.end()
            if stop["unspaced"]:
                # A straight quote closes only if one is open.
                quotes, counted = quotes + text.count('"', counted, end), end
                if quotes % 2 and text.startswith('"', end, limit):
                    end += 1
                if not _CHINESE_CONTINUATION.match(text, end, limit):
                    yield end
            elif following := _NEXT.match(text, end, limit):
                before = text[max(start, stop.start() - _CONTEXT) : stop.start()]
                if self._may_begin(following) and self._ends_sentence(before, stop, following):
                    yield end
            elif self._ends_without_space(stop, limit):
                yield end

    def _ends_without_space(self, stop: re.Match[str], limit: int) -> bool:
        if stop["mark"] in "!?":
            return _HAN.match(self._text, stop.end(), limit) is not None
        glued = _GLUED_WORD.match(self._text, stop.end(), limit)
        return glued is not None and glued[0] in self._lexicon.openers

    def _may_begin(self, following: re.Match[str]) -> bool:
        if following["word"].islower() and self._has_capitals:
            return False
        # A remark such as "(emphasis added)" belongs to the sentence before it; "(1)" and "(It did.)" do not.
        remark = _PARENTHESIS.match(self._text, following.start("openers"), following.endpos)
        return remark is None or remark["sentence"] is not None or len(remark[0]) <= len("(10)")

    def _ends_sentence(self, before: str, stop: re.Match[str], following: re.Match[str]) -> bool:
        mark, footnote, word = stop["mark"], stop["footnote"], following["word"]
        if mark[-1] in "!?":
            return True
        if mark != ".":
            # Three dots mark an omission; a fourth is the full stop.
            return self._begins_afresh(following) or (mark.count(".") not in (0, 3) and not word.isdigit())
        token = _last_token(before)
        if footnote and footnote.isdigit() and not stop["closers"]:
            is_decimal = token[-1:].isdigit() and not (len(token) == len("1999") and token.isdigit())
            return not is_decimal and not self._lexicon.is_abbreviation(token)
        if stop["closers"] or footnote:
            is_plain_capital = word[0].isupper() and "(" not in following["openers"]
            return is_plain_capital or not self._lexicon.is_abbreviation(token) or self._begins_afresh(following)
        return self._full_stop_ends(before, token, following)

    def _full_stop_ends(self, before: str, token: str, following: re.Match[str]) -> bool:
        """Judges a full stop that has white space after it."""
        word = following["word"]
        # A capital "V." may be an initial, a numeral or "versus".
        if self._lexicon.is_leading(token) and token != "V":
            return False
        if self._is_opener(following) or _HAN.match(word):
            return True
        if token.lower() in ("id", "ibid", "idem"):
            return word[0].isupper() or self._begins_afresh(following)
        if before.rfind("(") > before.rfind(")") and _PARENTHESIS_ENDING.match(self._text, following.start()):
            return False
        if self._lexicon.is_abbreviation(token):
            # "art." and "no." are abbreviations before a number, but words before "Counsel".
            is_word = self._language == "en" and token.isalpha() and token.islower() and len(token) > 1
            return is_word and word[1:].islower() and word[0].isupper() and following["after"] != "."
        if self._lexicon.dotted_ordinals and _ORDINAL.fullmatch(token):
            return _GERMAN_REFERENCE.search(before) is not None and following["after"] != "."
        if not token[-1:].isalpha() or len(token) > _LONGEST_ABBREVIATION:
            return True
        return self._short_word_ends(token, following)

    def _short_word_ends(self, token: str, following: re.Match[str]) -> bool:
        """Judges what may be a word or an unlisted abbreviation."""
        word, is_english = following["word"], self._language == "en"
        # The libraries take many plain words for abbreviations, so first see whether it occurs undotted.
        if (is_english and token[0].islower()) or token in self._tokens or f"{token}," in self._tokens:
            return True
        if word[0].isdigit():
            return self._begins_afresh(following)
        if not is_english:
            return len(sentencex.segment(self._language, f"{token}. {word}")) > 1
        if following["after"] == "." and len(word) < _LONGEST_ABBREVIATION:
            return False
        return nupunkt.load("default").text_contains_sentbreak(f"{token}. {word}")

    def _is_opener(self, following: re.Match[str]) -> bool:
        word, after = following["word"], following["after"]
        if after == ".":
            return word in ("Id", "Ibid", "Cf", "Vgl")
        # "Art. I, § 8" goes on, and "I agree" begins.
        return word in self._lexicon.openers and (len(word) > 1 or after in ("", "'", "’"))

    def _begins_afresh(self, following: re.Match[str]) -> bool:
        return self._is_opener(following) or _CITATION.match(self._text, following.start("word")) is not None

    @cached_property
    def _tokens(self) -> frozenset[str]:
        return frozenset(self._text.split())


def _last_token(before: str) -> str:
    """The word that a stop closes, with its inner dots and without the elided article of "l'art."."""
    backwards = _TOKEN_BACKWARDS.match(before[::-1])
    token = backwards[0][::-1].lstrip(".'’") if backwards else ""
    elision = _ELISION.match(token)
    return token[elision.end() :] if elision else token
