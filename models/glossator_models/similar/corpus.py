"""Searching a corpus file with what its labels teach, as a project does."""

import numpy as np

from glossator_models.documents import Vectors
from glossator_models.index import SentenceIndex
from glossator_models.labeller import Beliefs, train_labeller
from glossator_models.labels import UNLABELLED, Labels
from glossator_models.progress import Progress, no_progress


def learn_beliefs(index: SentenceIndex, labels: Labels, progress: Progress = no_progress) -> Vectors | None:
    """Each row's label probabilities, for `similar_sentences`. None if no row has a label."""
    if (labels.codes == UNLABELLED).all():
        return None
    if (labels.codes != UNLABELLED).all():
        return np.eye(len(labels.names), dtype=np.float32)[labels.codes]
    labeller = train_labeller(index, labels, progress=progress).labeller
    return Beliefs.compute(labeller, index, progress=progress).aligned(index, labels)
