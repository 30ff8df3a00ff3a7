"""The encoder interface, and the default model for each language."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from glossator_models.documents import Vectors
from glossator_models.encoders.loading import load_runtime

# The middle of E5 tells a sentence's role at least as well as its last layer does, in half the time.
ENGLISH = "intfloat/e5-small-v2@6"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Encoder(Protocol):
    name: str

    def encode(self, sentences: Sequence[str]) -> Vectors:
        """One unit row per sentence. Safe to call from several threads."""


class SentenceEncoder:
    def __init__(self, name: str, cache: Path) -> None:
        self.name = name
        self._runtime = load_runtime(name, cache)

    def encode(self, sentences: Sequence[str]) -> Vectors:
        distinct: dict[str, int] = {}
        rows = [distinct.setdefault(sentence, len(distinct)) for sentence in sentences]
        return self._runtime.vectors(list(distinct))[rows]


def default_encoder(language: str) -> str:
    return ENGLISH if language == "en" else MULTILINGUAL


def load_encoder(name: str, cache: Path) -> Encoder:
    """A sentence-transformers model by hub name or folder; `NAME@6` runs its first six layers only.

    `cache` keeps exported models, and several processes may share it.
    """
    return SentenceEncoder(name, cache)
