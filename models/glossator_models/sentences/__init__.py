"""Sentence boundaries for legal text."""

import re

from glossator_models.documents import Document, Span

SPLITTER_VERSION = 1

_SENTENCE = re.compile(r"\S(?:[^\n]*?(?:[。！？][”’」』）]*|[.!?][\"”')]*(?=\s+[A-Z]))|[^\n]*)")
_HAN = re.compile(r"[\u4e00-\u9fff]")


def split_sentences(text: str) -> list[Span]:
    """The sentences of `text`: in order, trimmed, as code points."""
    return [Span(m.start(), m.start() + len(m[0].rstrip())) for m in _SENTENCE.finditer(text)]


def split_document(key: str, text: str) -> Document:
    """`text` as a document of sentences."""
    spans = split_sentences(text)
    return Document(key, [text[start:end] for start, end in spans], [span.start for span in spans])


def detect_language(text: str) -> str:
    """The ISO 639-1 code of the language of `text`."""
    sample = text[:4000]
    return "zh" if len(_HAN.findall(sample)) * 5 > len(sample) else "en"
