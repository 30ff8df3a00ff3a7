"""Amounts, dates and other numbers, in digits or in Chinese or English words."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from cn2an import cn2an
from text_to_num import text2num

from glossator_models.documents import Span

NUMERALS = "〇○零一二两三四五六七八九十百千万亿廿卅壹贰叁肆伍陆柒捌玖拾佰仟萬億"
DIGITS = r"\d+(?:[,，]\d{3}(?!\d))*(?:[.．]\d+)?"
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_MONTH = "(?:" + "|".join(f"{month}|{month[:3]}\\.?" for month in _MONTHS) + r"|Sept\.?)"
_NUMBER_WORD = (
    "(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion)"
)
_SPELLED = rf"(?i:\b{_NUMBER_WORD}(?:(?: and |[ -]){_NUMBER_WORD})*\b)"
_ORDINAL = r"(?:st|nd|rd|th)?"
_COUNT = rf"[\d{NUMERALS}]"

_AMOUNT = re.compile(
    rf"(?<![\d{NUMERALS}])(?P<zh>{DIGITS} ?[十百千万亿]*|[{NUMERALS}]+)[余多]?(?P<wan>万?) ?(?:[美港欧日]?[元圆]|块钱)"
    rf"|(?:[$£€¥￥₹]|\b(?:USD|EUR|GBP|RMB|Rs\.?)) ?(?P<signed>{DIGITS}(?: (?:thousand|[mb]illion)|万)?)"
    rf"|(?<!\d)(?P<named>{DIGITS}(?: (?:thousand|[mb]illion))?|{_SPELLED}) (?:dollars?|euros?|pounds|rupees)\b"
)
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"十": 10, "百": 100, "千": 10**3, "万": 10**4, "亿": 10**8}
_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"(?<!\d)(?P<y>{_COUNT}{{4}}) ?年(?: ?(?P<m>{_COUNT}{{1,2}}) ?月(?: ?(?P<d>{_COUNT}{{1,3}}) ?[日号])?)?",
        rf"(?<!\d)(?P<m>{_COUNT}{{1,2}})月(?P<d>{_COUNT}{{1,3}})[日号]",
        r"(?<!\d)(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)(?!\d)",
        r"(?<!\d)(?P<m>\d\d?)/(?P<d>\d\d?)/(?P<y>\d{4})(?!\d)",
        rf"\b(?P<d>\d\d?){_ORDINAL}\s(?:of\s)?(?P<m>{_MONTH}),?\s(?P<y>\d{{4}})\b",
        rf"\b(?P<m>{_MONTH})\s(?P<d>\d\d?){_ORDINAL}\b(?:,?\s(?P<y>\d{{4}})\b)?",
        rf"\b(?P<m>{_MONTH}),?\s(?:of\s)?(?P<y>\d{{4}})\b",
        r"(?<=\b[Ii]n\s)(?P<y>(?:19|20)\d\d)\b",
    )
]
# A lone Chinese numeral is mostly part of a word (一致, 第三人), so it counts only before a unit.
_NUMBER = re.compile(
    rf"[A-Za-z]*\d+(?:[-–/:.,．][A-Za-z]?\d+)*[A-Za-z]*(?:[十百千万亿余多]*[元圆%％年月日天号人级倍])?"
    rf"|(?:[{NUMERALS}]{{2,}}|[{NUMERALS}半](?=[余多个]*[元圆块角年月日天周号级倍成条款项岁]|分之))"
    rf"(?:[余多个]*[元圆块角年月日天周号级倍成条款项岁])?"
    rf"|(?<!第)[二两三四五六七八九十](?=[人名次处辆刀])."
    rf"|(?i:\b(?!one\b(?![ -](?:day|week|month|year|percent|dollar|hundred|thousand|[mb]illion)))){_SPELLED}"
    rf"(?:[ -](?:day|week|month|year|percent)s?)?"
)

Date = tuple[int | None, int | None, int | None]


def amounts(text: str) -> Iterator[tuple[Span, Decimal | None]]:
    """Each sum of money with its value, which is None if it cannot be read."""
    for match in _AMOUNT.finditer(text):
        value = _value(match["zh"] or match["signed"] or match["named"])
        yield Span(*match.span()), value and value * (_SCALES["万"] if match["wan"] else 1)


def dates(text: str) -> list[tuple[Span, Date]]:
    """Each date as year, month and day, with None for what it leaves out."""
    found = sorted(
        (match for pattern in _DATES for match in pattern.finditer(text)), key=lambda m: (m.start(), -m.end())
    )
    result: list[tuple[Span, Date]] = []
    for match in found:
        if not result or match.start() >= result[-1][0].end:
            year, month, day = (_date_part(match.groupdict().get(part)) for part in "ymd")
            result.append((Span(*match.span()), (year, month, day)))
    return result


def figures(text: str) -> list[str]:
    """Every number as written, with its unit; dates and amounts also whole, so that parts cannot recombine."""
    numbers = _NUMBER.findall(text)
    if not numbers and not re.search(f"[{NUMERALS}]", text):
        return []
    wholes = [span for span, _ in amounts(text)] + [span for span, _ in dates(text)]
    return numbers + [text[start:end] for start, end in wholes]


def unsupported_figures(facts: str, draft: str) -> list[Span]:
    """The draft's amounts and dates that the facts lack. They are compared by value: 5万元 is 50000元."""
    known_amounts = {value for _, value in amounts(facts)} - {None}
    known_dates: set[Date] = set()
    year = None
    for _, (stated, month, day) in dates(facts):
        # "On 3 May" means the year last named.
        year = stated or year
        known_dates |= {(y, m, d) for y in (year, None) for m in (month, None) for d in (day, None)}
    years = {int(number) for number in re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", facts)}
    known_dates |= {(number, None, None) for number in years}
    return sorted(
        [
            span
            for span, value in amounts(draft)
            if value not in known_amounts and (value is not None or draft[span.start : span.end] not in facts)
        ]
        + [span for span, date in dates(draft) if date not in known_dates]
    )


def _date_part(text: str | None) -> int | None:
    if text is None:
        return None
    months = [month[:3] for month in _MONTHS]
    return months.index(text[:3]) + 1 if text[:3] in months else int(_value(text) or 0)


def _value(text: str) -> Decimal | None:
    text = unicodedata.normalize("NFKC", text).replace("○", "〇").strip()
    if digits := re.match(DIGITS, text):
        value = Decimal(digits[0].replace(",", ""))
        for scale in re.findall("|".join(_SCALES), text[digits.end() :]):
            value *= _SCALES[scale]
        return value
    with suppress(ValueError, KeyError):
        return Decimal(str(text2num(text.lower(), "en") if text.isascii() else cn2an(text, "smart")))
    return None
