"""The sentences most like a given one, in meaning, wording, role, context and likely label."""

from glossator_models.similar.search import Neighbour, prepare_search, similar_sentences, similar_to_each

__all__ = ["Neighbour", "prepare_search", "similar_sentences", "similar_to_each"]
