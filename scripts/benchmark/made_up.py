"""Any number of labelled documents, made up from a corpus of a few thousand sentences."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate

from glossator_models.documents import LabelledCorpus

SENTENCES = 250
"""In a document, unless another length is asked for."""

_VERBATIM = 0.05
"""With the splices that happen to recur, 13% of 500,000 sentences then repeat another, as in real decisions."""

_SEAM = re.compile(r"[\s，、]+")


@dataclass(frozen=True)
class MadeUp:
    """`labels` holds the start, end and label of each sentence."""

    number: int
    text: str
    labels: list[tuple[int, int, str]]

    @property
    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end, _ in self.labels]


class Author:
    """A document follows a stretch of the corpus. Each sentence begins as its model does, and ends as another one
    with the same label: so lengths, labels and their order are realistic, and most sentences are distinct.
    """

    def __init__(self, corpus: LabelledCorpus) -> None:
        texts = (text for document in corpus.documents for text in document.sentences)
        self.sentences = [(text.strip(), label) for text, label in zip(texts, corpus.labels, strict=True) if label]
        self._by_label = defaultdict(list)
        for text, label in self.sentences:
            self._by_label[label].append(text)
        self.names = sorted(self._by_label)
        self.starts = [0, *accumulate(len(document.sentences) for document in corpus.documents[:-1])]

    def document(self, number: int, length: int = SENTENCES, longest: int = 10_000) -> MadeUp:
        """The same for the same arguments. Spliced sentences are cut to about `longest` characters."""
        chance = random.Random(number)
        first = chance.randrange(len(self.sentences)) if length == 1 else chance.choice(self.starts)
        text, labels = "", []
        # The splitter joins about one in thirty to its neighbour.
        for row in range(first, first + length + length // 30):
            sentence, label = self.sentences[row % len(self.sentences)]
            if chance.random() > _VERBATIM:
                other = chance.choice(self._by_label[label])
                share = chance.uniform(0.3, 0.7)
                end = _seam(sentence, share * min(longest, len(sentence)))
                start = _seam(other, len(other) - (1 - share) * min(longest, len(other)))
                sentence = sentence[:end] + other[start:]
            labels.append((len(text), len(text) + len(sentence), label))
            text += sentence + ("\n\n" if chance.random() < 0.25 else " ")
        return MadeUp(number, text.rstrip(), labels)


def _seam(sentence: str, offset: float) -> int:
    """The start of the word nearest to `offset`."""
    seams = [found.end() for found in _SEAM.finditer(sentence)] or [0]
    return min(seams, key=lambda seam: abs(seam - offset))
