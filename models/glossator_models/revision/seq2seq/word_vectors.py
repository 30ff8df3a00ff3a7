"""Gensim word vectors for the embedding layer to start from."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from glossator_models.documents import Vectors
from glossator_models.errors import InputError
from glossator_models.revision.seq2seq.vocabulary import Tokens


def train_word_vectors(texts: Sequence[Tokens], size: int, seed: int) -> KeyedVectors:
    # More than one worker would make the result differ from run to run.
    return Word2Vec([list(text) for text in texts], vector_size=size, min_count=1, seed=seed, workers=1).wv


def read_word_vectors(path: Path, size: int) -> KeyedVectors:
    """Vectors in word2vec's text format, or in its binary one if the name ends in `.bin`."""
    try:
        vectors = KeyedVectors.load_word2vec_format(str(path.resolve()), binary=path.suffix == ".bin")
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"{path} is not a readable file of word2vec vectors: {error}") from error
    if vectors.vector_size != size:
        raise InputError(f"{path} has vectors of {vectors.vector_size} numbers; the model needs {size}.")
    return vectors


def embedding_rows(vectors: KeyedVectors, words: Tokens) -> tuple[list[int], Vectors]:
    """Which of the words have a vector, and those vectors, centred and of unit length.

    As trained, a vector's length follows its word's frequency, and rare words all point the same way.
    """
    found = [number for number, word in enumerate(words) if word in vectors]
    rows = vectors.vectors[[vectors.key_to_index[words[number]] for number in found]]
    rows = rows - vectors.vectors.mean(axis=0)
    return found, rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-9)
