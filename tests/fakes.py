"""A stand-in encoder for unit tests. End-to-end tests use a real one."""

import re
import zlib

import numpy as np


class HashingEncoder:
    """Sums one fixed random vector per word or Chinese character, so shared wording means closeness."""

    name = "hashing"

    def __init__(self):
        self.encoded = []

    def encode(self, sentences):
        self.encoded.extend(sentences)
        vectors = np.zeros((len(sentences), 64), dtype=np.float32)
        for vector, sentence in zip(vectors, sentences, strict=True):
            for word in re.findall(r"[一-鿿]|[^\W一-鿿]+", sentence.lower()) or [sentence]:
                vector += np.random.default_rng(zlib.crc32(word.encode())).standard_normal(64)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
