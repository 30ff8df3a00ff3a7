"""The measures of Westermann et al. (2020) for lists of similar sentences: precision at 20, and chains."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from glossator_models.documents import LabelledCorpus
from glossator_models.errors import InputError
from glossator_models.evaluation.similar_methods import Lister, Method
from glossator_models.index.texts import Mask, Rows
from glossator_models.labels import UNLABELLED, Labels
from glossator_models.progress import Progress, no_progress

TOP = 20


@dataclass(frozen=True)
class Score:
    """A chain is the query and the neighbours after it that have its label, up to the first that has not."""

    method: str
    setting: str
    queries: int
    precision_at_20: float
    mean_chain: float
    longest_chain: int
    per_label: dict[str, float]


class Trial:
    """A corpus, with the queries to put to each method. Sentences with no label are only context."""

    def __init__(self, corpus: LabelledCorpus, most_queries: int = 10_000, parity: int | None = None) -> None:
        self.labels = Labels.from_names(corpus.labels)
        if len(self.labels.names) < 2:
            raise InputError('Lists are scored by their labels. Give the rows at least two different "label"s.')
        lengths = [len(document.sentences) for document in corpus.documents]
        documents = np.repeat(np.arange(len(lengths)), lengths)
        self._labelled: Mask = self.labels.codes != UNLABELLED
        self._taught: Mask = documents % 5 == 0
        queries = np.flatnonzero(self._labelled & (parity is None or documents % 2 == parity))
        self._queries = np.sort(np.random.default_rng(0).permutation(queries)[:most_queries])

    def score(self, method: Method, progress: Progress = no_progress) -> Iterator[Score]:
        """A score for each setting that the corpus has the documents for."""
        unaided, aided = (
            method.lister(Labels(self.labels.names, np.where(known, self.labels.codes, UNLABELLED)))
            for known in (False, self._taught)
        )
        untaught = self._queries[~self._taught[self._queries]]
        for setting, lister, queries, allowed in [
            ("own-document", unaided, self._queries, self._labelled),
            ("other-documents", unaided, self._queries, self._labelled),
            ("with-labels", aided, untaught, self._labelled),
            ("with-labels-unlabelled", aided, untaught, self._labelled & ~self._taught),
        ]:
            stage = f"{method.name}, {setting}"
            precisions, chains = self._measure(lister, queries, allowed, setting != "own-document", stage, progress)
            if (listed := ~np.isnan(precisions)).any():
                precisions, chains, codes = precisions[listed], chains[listed], self.labels.codes[queries[listed]]
                yield Score(
                    method.name,
                    setting,
                    len(codes),
                    round(float(precisions.mean()), 4),
                    round(float(chains.mean()), 2),
                    int(chains.max()),
                    {
                        self.labels.names[code]: round(float(precisions[codes == code].mean()), 4)
                        for code in np.unique(codes).tolist()
                    },
                )

    def _measure(
        self, lister: Lister, queries: Rows, allowed: Mask, other_documents: bool, stage: str, progress: Progress
    ) -> tuple[np.ndarray, Rows]:
        """Each query's precision (NaN if it has no neighbour) and chain. Lists lengthen until every chain ends."""
        codes = self.labels.codes
        precisions = np.full(len(queries), np.nan)
        chains = np.ones(len(queries), np.int64)
        unbroken, depth = np.arange(len(queries)), TOP
        while len(unbroken):
            for place, found in zip(unbroken, lister(queries[unbroken], depth, allowed, other_documents), strict=True):
                same = codes[found] == codes[queries[place]]
                chains[place] = 1 + np.argmin(np.append(same, False))
                if depth == TOP:
                    precisions[place] = same[:TOP].mean() if len(same) else np.nan
                    progress(stage, int(place) + 1, len(queries))
            unbroken, depth = np.flatnonzero(chains > depth), depth * 12
        return precisions, chains
