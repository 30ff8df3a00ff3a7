"""Placeholders for a case's names and amounts, so that a sentence can move from one case to another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from glossator_models.revision.figures import DIGITS
from glossator_models.revision.names import find_names, role_before
from glossator_models.revision.words import tokenize

SLOT = re.compile(r"(⟨[^⟨⟩\s]+#\d+⟩)")
_MONEY = re.compile(rf"(?<![\d.,])(?:{DIGITS}(?=万?余?元)|(?<=[$£€]){DIGITS})")
_UNIT = re.compile("万?余?元?")
_NO_ROLE = "person"
_LINKS = frozenset({"of", "the", "a", "人民币", "共计", "合计", "共", "计", "为", "款", "了"})


class Slots:
    """A name becomes its role and rank, ⟨被告人#1⟩; an amount becomes the word before it, ⟨货款$元#1⟩."""

    def __init__(self, text: str) -> None:
        self._values: dict[str, str] = {}
        self._slots: dict[str, str] = {}
        self._ranks: Counter[str] = Counter()
        names = sorted(find_names(text), key=lambda name: (-len(name), name))
        whole = (rf"\b{re.escape(name)}\b" if name.isascii() else re.escape(name) for name in names)
        self._names = re.compile("|".join(whole) or "(?!)")
        for name, role in self._roles(text):
            self._add(role, name)
        for match in _MONEY.finditer(text):
            self._add(_purpose(text, match), match[0] + _unit(text, match), match[0])

    def hide(self, text: str) -> str:
        """`text` with a slot for each of this case's names and amounts."""
        named = self._names.sub(lambda match: self._slots.get(match[0], match[0]), text)
        return _MONEY.sub(lambda match: self._slots.get(match[0] + _unit(named, match), match[0]), named)

    def reveal(self, hidden: str) -> str:
        """The inverse of `hide`."""
        return SLOT.sub(lambda match: self._values.get(match[0], match[0]), hidden)

    def is_alone(self, kind: str) -> bool:
        """Whether the role or purpose says by itself who or what is meant."""
        return kind != _NO_ROLE and self._ranks[kind] <= 1

    def refill(self, hidden: str) -> str | None:
        """Another case's text with this case's names and amounts, or None if there is doubt about one of them."""
        filled = ""
        for number, piece in enumerate(SLOT.split(hidden)):
            if number % 2 == 0:
                filled += piece
                continue
            kind, rank = piece[1:-1].rsplit("#", 1)
            if not self.is_alone(kind) or rank != "1":
                return None
            if piece in self._values:
                filled += self._values[piece]
            elif "$" in kind:
                return None
            elif role_before(filled, len(filled)):
                # The role alone says who is meant.
                filled = filled.rstrip(", ")
            else:
                filled += f"the {kind}" if kind.isascii() else kind
        return filled

    def _roles(self, text: str) -> Iterator[tuple[str, str]]:
        """Each name with the role that most often introduces it, the most mentioned first."""
        mentions: Counter[str] = Counter()
        roles: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for match in self._names.finditer(text):
            mentions[match[0]] += 1
            if role := role_before(text, match.start()):
                roles[match[0]][role] += 1
        for name, _ in mentions.most_common():
            yield name, roles[name].most_common(1)[0][0] if name in roles else _NO_ROLE

    def _add(self, kind: str, key: str, value: str | None = None) -> None:
        if key not in self._slots:
            self._ranks[kind] += 1
            self._slots[key] = f"⟨{kind}#{self._ranks[kind]}⟩"
            self._values[self._slots[key]] = value or key


def slot_tokens(hidden: str) -> list[str]:
    """The tokens of a text that `Slots.hide` made; a slot is one token."""
    pieces = SLOT.split(hidden)
    return [token for n, piece in enumerate(pieces) for token in ([piece] if n % 2 else tokenize(piece))]


def _unit(text: str, amount: re.Match[str]) -> str:
    unit = _UNIT.match(text, amount.end())
    return "$" + (unit[0] if unit else "")


def _purpose(text: str, amount: re.Match[str]) -> str:
    before = tokenize(text[max(0, amount.start() - 24) : amount.start()].lower())
    word = next((token for token in reversed(before) if token.isalpha() and token not in _LINKS), "")
    return word + _unit(text, amount)
