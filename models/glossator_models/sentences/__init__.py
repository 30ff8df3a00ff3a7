"""Sentence boundaries for legal text, in any language."""

from glossator_models.sentences.language import detect_language
from glossator_models.sentences.splitter import SPLITTER_VERSION, split_document, split_sentences

__all__ = ["SPLITTER_VERSION", "detect_language", "split_document", "split_sentences"]
