"""The sentences most like a given one."""

from glossator_models.similar.search import Neighbour, similar_sentences

__all__ = ["Neighbour", "similar_sentences"]
