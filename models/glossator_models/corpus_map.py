"""A map of a corpus: a sample of its sentences in two dimensions, their clusters, and names for those."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from glossator_models.documents import Vectors
from glossator_models.index import SentenceIndex
from glossator_models.index.texts import Mask, Rows
from glossator_models.progress import Progress, no_progress
from glossator_models.revision.words import tokenize
from glossator_models.similar.scoring import coordinates
from glossator_models.wording import has_words

POINTS = 5_000
NO_CLUSTER = -1
_CLUSTERS = 24
_NAME_WORDS = 3
_FEWEST_TO_SPREAD = 5
_INITIALS = re.compile(r"\b(?:[A-Z]\.){2,}")


@dataclass(frozen=True)
class CorpusMap:
    """One point per wording, within the unit square. Clusters are numbered from the largest.

    `weights` counts a wording's copies in an even sample of the corpus. It is 0 for one drawn only for its label.
    """

    rows: Rows
    places: Vectors
    clusters: NDArray[np.int64]
    weights: NDArray[np.int64]


def draw_map(
    index: SentenceIndex, allowed: Mask, labelled: Mask, size: int = POINTS, progress: Progress = no_progress
) -> CorpusMap:
    """At most `size` points. A large corpus gives up to a quarter to `labelled` rows, which chance would miss."""
    rows, weights = _sample(index, allowed, labelled, size)
    if len(rows) < _FEWEST_TO_SPREAD:
        places = np.column_stack([(np.arange(len(rows)) + 0.5) / max(len(rows), 1), np.full(len(rows), 0.5)])
        return CorpusMap(rows, places.astype(np.float32), np.full(len(rows), NO_CLUSTER), weights)
    progress("placing sentences", 0, 0)
    places = _spread(coordinates(index, rows))
    return CorpusMap(rows, places, _cluster(places, weights), weights)


def _sample(index: SentenceIndex, allowed: Mask, labelled: Mask, size: int) -> tuple[Rows, NDArray[np.int64]]:
    generator = np.random.default_rng(0)
    shown = generator.permutation(np.flatnonzero(allowed & labelled))
    drawn = generator.permutation(np.flatnonzero(allowed))
    if len(drawn) > size:
        shown = shown[: size // 4]
        drawn = drawn[: size - len(shown)]
    # Labelled rows come first, so that one of them stands for its wording.
    rows = np.concatenate([shown, drawn])
    _, first, wording = np.unique(index.digests(rows), return_index=True, return_inverse=True)
    weights = np.bincount(wording[len(shown) :], minlength=len(first))
    # Paragraph numbers and ruled lines would make the largest clusters, and say nothing.
    worded = np.array([has_words(index.text(row)) for row in rows[first].tolist()], bool)
    return rows[first][worded], weights[worded]


def _spread(points: Vectors) -> Vectors:
    # Imported here, because the server only names clusters.
    from sklearn.manifold import TSNE

    points = points + np.random.default_rng(0).normal(0, 1e-4, points.shape).astype(np.float32)
    method = TSNE(perplexity=min(20, len(points) / 4), metric="cosine", max_iter=500, angle=0.8, random_state=0)
    places: Vectors = method.fit_transform(points)
    places -= (places.max(axis=0) + places.min(axis=0)) / 2
    places /= np.ptp(places, axis=0).max()
    return places + np.float32(0.5)


def _cluster(places: Vectors, weights: NDArray[np.int64]) -> NDArray[np.int64]:
    """On the plane rather than before it, so that each cluster is one patch that a name can be written on."""
    from sklearn.cluster import AgglomerativeClustering

    count = min(_CLUSTERS, round(math.sqrt(len(places))))
    found = AgglomerativeClustering(count, linkage="average").fit_predict(places)
    ranks: NDArray[np.int64] = np.argsort(np.argsort(-np.bincount(found, weights), kind="stable"))[found]
    return ranks


def typical_words(texts: Sequence[str], clusters: Sequence[int]) -> dict[int, list[str]]:
    """For each cluster, the words that many of its sentences have and few others do, the most typical first."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    # "found" and "because" tell a sentence's role in a decision, whatever a list for search engines says.
    dull = ENGLISH_STOP_WORDS - {"found", "find", "because", "must", "therefore", "not", "against", "amount", "show"}
    members: dict[int, list[list[str]]] = {}
    written: Counter[str] = Counter()
    for text, cluster in zip(texts, clusters, strict=True):
        tokens = tokenize(_INITIALS.sub(lambda found: found[0].replace(".", ""), text))
        kept = [token for token in tokens if len(token) > 1 and token[0].isalpha() and token.lower() not in dull]
        written.update(kept)
        members.setdefault(cluster, []).append(list(dict.fromkeys(map(str.lower, kept))))
    everywhere = Counter(chain.from_iterable(chain.from_iterable(members.values())))
    commonest = {token.lower(): token for token, _ in reversed(written.most_common())}
    return {
        cluster: [commonest[word] for word in _most_typical(sentences, everywhere, len(texts))]
        for cluster, sentences in sorted(members.items())
        if cluster != NO_CLUSTER
    }


def _most_typical(sentences: Sequence[Sequence[str]], everywhere: Counter[str], total: int) -> list[str]:
    shares = {word: count / len(sentences) for word, count in Counter(chain.from_iterable(sentences)).items()}
    rarity = {word: math.log(total / everywhere[word]) for word in shares}
    # How much likelier the word is here than anywhere, and then again how rare it is: "veteran" names nothing.
    merits = {word: share * (math.log(share) + rarity[word]) * rarity[word] for word, share in shares.items()}
    chosen: list[str] = []
    for word in sorted(merits, key=merits.__getitem__, reverse=True):
        # One of "record" and "records" is enough.
        if not any(word.startswith(other[:5]) or other.startswith(word[:5]) for other in chosen):
            chosen.append(word)
        if len(chosen) == _NAME_WORDS:
            break
    return chosen
