"""The sentences most like a given one, in meaning, wording, role, context and likely label."""

from glossator_models.similar.search import Neighbour, encode_query, prepare_search, similar_sentences, similar_to_each

__all__ = ["Neighbour", "encode_query", "prepare_search", "similar_sentences", "similar_to_each"]
