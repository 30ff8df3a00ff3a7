"""Keeping a borrowed clause from deciding the case, or from saying the opposite of what the case says."""

import re
from functools import cached_property

import regex
import rjieba

from glossator_models.revision.findings import (
    CONTENTION,
    FINDINGS,
    GRADES,
    OFFENCE,
    OWES,
    PROCEDURE,
    REWORDINGS,
    VERBATIM,
    denial_of,
)
from glossator_models.revision.reading import Reading
from glossator_models.revision.words import is_chinese, is_word, tokenize, words

# The findings' patterns look along a whole sentence from each of its characters, so an endless one is cut.
_RUN_ON = regex.compile(r"(?:(?<=。)|\G)[^。]{2000}")
_NEGATION = re.compile(r"\b(?:not|no|never|neither|nor|without|cannot|against)\b|n['’]t\b", re.IGNORECASE)
_CHINESE_NEGATION = re.compile("(?:没有|并非|未能?|无|不)(?P<what>[^，。；、]{1,2})")
_PARTY = "被上诉人|上诉人|被申请人|申请人|第三人|原告|被告(?!人)"
# Who did it to whom.
_DIRECTED = re.compile(
    f"({_PARTY})[^，。；、与和]*?(向|给|欠|借|付|赔偿|返还|殴打|对|从|在|为)[^，。；]{{0,4}}?({_PARTY})"
)
_NARRATIVE = re.compile(f"(?:且|并|鉴于)?(?:{_PARTY}|被告人|被害人|原、?被告|双方)")
# Who is to pay, if the clause says.
_OWING = regex.compile(f"(?:({_PARTY}|被告人)(?:(?!{_PARTY})[^，。；])*?)?{OWES}")
_FORMULA = re.compile(r"(?:(?:The|This) \w+|We|I) (?:also |further )?(?:finds?|notes?)(?: as a fact)? that ")
_HEARSAY = re.compile(r"\b(?:that|if|whether|unless|sa(?:id|ys?)|claim\w*|alleg\w+|den(?:y|ie[sd]))\b", re.IGNORECASE)
_RULING = re.compile(
    r"\b(?:grant|den[iy]|dismiss|allow|affirm|revers|remand|warrant|entitle|liab|guilt|award|prevail|succe|fail|"
    r"preponder|equipoise|find|found|conclu|h[eo]ld|establish|satisf|met\b|credib|probative|persua|outweigh)",
    re.IGNORECASE,
)


class Outcomes:
    """What one case's facts and draft have settled."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._text: str = _RUN_ON.sub(r"\g<0>。", reading.text) if is_chinese(reading.text) else reading.text

    def reword(self, clause: str) -> str:
        """`clause` with the kin in the place of a dead victim, or as the ones who paid for the accused."""
        for place, kin in self._rewordings:
            clause = place.sub(kin, clause)
        return clause

    def allow(self, clause: str) -> bool:
        """Whether the case bears out every finding and every denial in `clause`."""
        if not is_chinese(clause):
            return self._allow_spaced(clause)
        body = clause.rstrip("，。；：,;:")
        return (
            all(map(self._affirms, VERBATIM.findall(body)))
            and all(offence in self._conviction for offence in OFFENCE.findall(body))
            and all({found} == stated for grade, stated in self._grades for found in grade.findall(body))
            and all(party and party in self._debtors for party in _OWING.findall(body))
            and all(found[0] in self._text for found in _CHINESE_NEGATION.finditer(body))
            and all(direction in self._directions for direction in _DIRECTED.findall(body))
            and not any(claim.search(body) for claim in self._unfounded)
            and not self._denies(body)
            and (not _NARRATIVE.match(body) or any(one.claim.search(body) for one in FINDINGS) or self._tells(body))
        )

    def _affirms(self, part: str) -> bool:
        return part in self._stated and not regex.search(denial_of(part), self._text)

    def _tells(self, clause: str) -> bool:
        """Whether one sentence of the case has all the deeds of a clause that no finding covers."""
        deeds = [word for word, tag in rjieba.tag(clause) if tag[0] in "vil" and len(word) > 1]
        return any(all(deed in sentence for deed in deeds) for sentence in self._stated.split("。"))

    def _allow_spaced(self, sentence: str) -> bool:
        """An English finding turns on one word anywhere in a long sentence. So none is borrowed, unless it is a
        court's formula ("The court finds that") around words that the facts state in a row."""
        framed = _FORMULA.match(sentence)
        if framed:
            found = " ".join(words(sentence[framed.end() :]))
            return any(found and f" {found} " in fact for fact in self._asserted)
        return not (_RULING.search(sentence) or _NEGATION.search(sentence) or self._denies(sentence))

    @cached_property
    def _asserted(self) -> list[str]:
        """The words of each fact sentence that neither denies nor reports."""
        facts = (self._reading.slots.reveal(sentence.hidden) for sentence in self._reading.facts)
        return [f" {' '.join(words(fact))} " for fact in facts if not (_NEGATION.search(fact) or _HEARSAY.search(fact))]

    @cached_property
    def _directions(self) -> frozenset[tuple[str, str, str]]:
        return frozenset(_DIRECTED.findall(self._text))

    @cached_property
    def _stated(self) -> str:
        return str(CONTENTION.sub("", self._text))

    @cached_property
    def _grades(self) -> list[tuple[regex.Pattern[str], set[str]]]:
        return [(grade, set(grade.findall(self._stated))) for grade in GRADES]

    @cached_property
    def _conviction(self) -> str:
        """The text that settles the offence: the draft, if it names one."""
        draft = CONTENTION.sub("", self._reading.text[: self._reading.draft_spans[-1].end])
        return draft if OFFENCE.search(draft) else self._stated

    @cached_property
    def _rewordings(self) -> list[tuple[regex.Pattern[str], str]]:
        return [(place, kin) for case, place, kin in REWORDINGS if case.search(self._stated)]

    @cached_property
    def _debtors(self) -> frozenset[str]:
        return frozenset(_OWING.findall(self._stated))

    @cached_property
    def _unfounded(self) -> list[regex.Pattern[str]]:
        return [
            claim
            for claim, needs, against in FINDINGS + PROCEDURE
            if not needs.search(self._stated) or against.search(self._text)
        ]

    @cached_property
    def _only_denied(self) -> frozenset[str]:
        """The words that the case uses only in a denial."""
        denied, stated = set[str](), set[str]()
        for clause in re.split(r"[，。；;\n]|[,.]\s", self._text.lower()):
            negation = _NEGATION.search(clause) or re.search("没有|并非|未|不(?!同|久|慎|当|服)|无(?!异议)", clause)
            cut = negation.end() if negation else len(clause)
            stated.update(tokenize(clause[:cut]))
            denied.update(tokenize(clause[cut:]))
        return frozenset(word for word in denied - stated if len(word) > (3 if word.isascii() else 1))

    def _denies(self, clause: str) -> bool:
        if _CHINESE_NEGATION.search(clause):
            return False
        return any(is_word(token) and token in self._only_denied for token in tokenize(clause.lower()))
