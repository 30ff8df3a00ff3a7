"""The sentence index: immutable segments on disk, snapshots that read them, and writers that change them."""

from glossator_models.index.snapshot import SentenceIndex
from glossator_models.index.writing import add_documents, compact, remove_documents

__all__ = ["SentenceIndex", "add_documents", "compact", "remove_documents"]
