"""The encoder interface, and the default model for each language."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from glossator_models.documents import Vectors

ENGLISH = "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Encoder(Protocol):
    name: str

    def encode(self, sentences: Sequence[str]) -> Vectors:
        """One unit row per sentence. Safe to call from several threads."""


def default_encoder(language: str) -> str:
    return ENGLISH if language == "en" else MULTILINGUAL


class StockEncoder:
    def __init__(self, name: str) -> None:
        from sentence_transformers import SentenceTransformer

        self.name = name
        self._model = SentenceTransformer(name)
        self._lock = threading.Lock()

    def encode(self, sentences: Sequence[str]) -> Vectors:
        prompt = "query: " if "e5-" in self.name else None
        with self._lock:
            vectors = self._model.encode(list(sentences) or [""], prompt=prompt, normalize_embeddings=True)
        return np.asarray(vectors, dtype=np.float32)[: len(sentences)]


def load_encoder(name: str, cache: Path) -> Encoder:
    return StockEncoder(name)


def model_folder(name: str, cache: Path) -> Path:
    return cache / ("stock-" + name.replace("/", "--"))
