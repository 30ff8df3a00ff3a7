"""Sentence encoders: any sentence-transformers model, on the fastest runtime that gives its vectors."""

from glossator_models.encoders.caching import cached_encoder
from glossator_models.encoders.sentence import Encoder, default_encoder, load_encoder

__all__ = ["Encoder", "cached_encoder", "default_encoder", "load_encoder"]
