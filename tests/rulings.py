"""Made-up rulings whose labels follow from their wording, for tests of the labeller."""

from random import Random

import numpy as np

from glossator_models.documents import Document
from glossator_models.index import SentenceIndex
from glossator_models.labels import UNLABELLED, Labels
from tests.fakes import HashingEncoder

CUES = {
    "Evidence": ["The witness testified about", "The report describes", "A photograph shows"],
    "Rule": ["The statute requires", "A claimant must prove", "The regulation forbids"],
    "Finding": ["The tribunal finds", "We therefore conclude", "It is established that"],
}
WORDS = [f"{first}{second}" for first in ("ba", "ko", "mi", "su", "te", "lo") for second in "dfgklmnprstv"]


def filler(random, words=5):
    return " ".join(random.sample(WORDS, words))


def rulings(count, seed=0, length=12):
    """Documents as lists of (sentence, label), with the labels in no order."""
    random = Random(seed)
    return [
        [(f"{random.choice(CUES[label])} {filler(random)}.", label) for label in random.choices(list(CUES), k=length)]
        for _ in range(count)
    ]


class Project:
    """An index of such documents, keyed "0", "1" and so on, with their true labels."""

    def __init__(self, documents, keys=None):
        self.keys = keys or [str(number) for number in range(len(documents))]
        self.documents = [
            Document(key, [text for text, _ in rows]) for key, rows in zip(self.keys, documents, strict=True)
        ]
        self.index = SentenceIndex.from_documents(self.documents, HashingEncoder())
        self.truth = [label for rows in documents for _, label in rows]
        self.owners = np.repeat(np.arange(len(documents)), [len(rows) for rows in documents])

    def labels(self, count, *, changes=None, rename=None, finished=False, assisted=()):
        """Those of the first `count` documents, with `changes` by row and `rename` by name."""
        names = [label if owner < count else None for label, owner in zip(self.truth, self.owners, strict=True)]
        names = [(changes or {}).get(row, (rename or {}).get(name, name)) for row, name in enumerate(names)]
        labels = Labels.from_names(names)
        return Labels(labels.names, labels.codes, set(self.keys[:count] if finished else ()), set(assisted))

    def unlabelled(self, names=()):
        return Labels(names, np.full(self.index.size, UNLABELLED, np.int16))

    def suggestions(self, suggester, first):
        """Each suggestion with its true label, for the documents from number `first` on."""
        found = [one for document in suggester.suggest_many(self.keys[first:]) for one in document.sentences]
        return list(zip(found, self.truth[len(self.truth) - len(found) :], strict=True))

    def accuracy(self, suggester, first):
        return np.mean([found.label == label for found, label in self.suggestions(suggester, first)])
