"""Words as numbers. A source's unknown words are numbered past the vocabulary, so they can be copied."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

Tokens = Sequence[str]

PAD, UNKNOWN, START, END = range(4)
RESERVED = 4


@dataclass(frozen=True)
class Source:
    """A source's word numbers, and the numbers given to its words outside the vocabulary."""

    ids: list[int]
    extra: dict[str, int]


class Vocabulary:
    """The words that a model can write without copying them."""

    def __init__(self, words: Tokens) -> None:
        self.words = list(words)
        self._ids = {word: number for number, word in enumerate(words, RESERVED)}

    @classmethod
    def from_examples(
        cls, sources: Sequence[Tokens], targets: Sequence[Tokens], size: int, min_examples: int
    ) -> "Vocabulary":
        """The words held by the most examples, counting double in a target, where they must be written."""
        examples: Counter[str] = Counter()
        written: Counter[str] = Counter()
        for source, target in zip(sources, targets, strict=True):
            examples.update({*source, *target})
            written.update(set(target))
        common = [word for word, count in examples.items() if count >= min_examples]
        common.sort(key=lambda word: (-examples[word] - written[word], word))
        return cls(common[: size - RESERVED])

    def __len__(self) -> int:
        return RESERVED + len(self.words)

    def source(self, tokens: Tokens) -> Source:
        extra: dict[str, int] = {}
        ids = [self._ids.get(word) or extra.setdefault(word, len(self) + len(extra)) for word in tokens]
        return Source([*ids, END], extra)

    def target(self, tokens: Tokens, source: Source, copy: bool) -> list[int]:
        extra = source.extra if copy else {}
        return [*(self._ids.get(word) or extra.get(word, UNKNOWN) for word in tokens), END]

    def tokens(self, ids: Sequence[int], source: Source) -> list[str]:
        extra = list(source.extra)
        return [self.words[n - RESERVED] if n < len(self) else extra[n - len(self)] for n in ids]
