"""Labelling a whole corpus in one go, with the same training and suggestions as a project."""

from collections.abc import Sequence

from glossator_models.documents import LabelledCorpus
from glossator_models.encoders import Encoder
from glossator_models.errors import InputError
from glossator_models.index import SentenceIndex
from glossator_models.labeller.examples import batches
from glossator_models.labeller.model import Labeller
from glossator_models.labeller.suggester import DEFAULT_PRECISION, Suggester, Suggestion
from glossator_models.labeller.training import train_labeller
from glossator_models.labels import Labels
from glossator_models.progress import Progress, no_progress


def label_corpus(
    corpus: LabelledCorpus,
    encoder: Encoder,
    progress: Progress = no_progress,
    precision: float = DEFAULT_PRECISION,
) -> list[Suggestion]:
    """One suggestion per sentence. A missing label is unknown; a given one comes back with a score of 1."""
    given = [Suggestion(label, 1.0, True, []) for label in corpus.labels]
    if None not in corpus.labels:
        return given
    labels = Labels.from_names(corpus.labels)
    if not labels.names:
        raise InputError('No sentence has a label to learn from. Give at least one row a "label".')
    index = SentenceIndex.from_documents(corpus.documents, encoder, progress)
    labeller = train_labeller(index, labels, progress=progress).labeller
    keys = [key for key in index.keys if any(corpus.labels[row] is None for row in index.rows(key))]
    for row, suggestion in suggest_rows(index, labels, labeller, keys, progress, precision).items():
        if corpus.labels[row] is None:
            given[row] = suggestion
    return given


def suggest_rows(
    index: SentenceIndex,
    labels: Labels,
    labeller: Labeller | None,
    keys: Sequence[str],
    progress: Progress = no_progress,
    precision: float = DEFAULT_PRECISION,
) -> dict[int, Suggestion]:
    """The suggestions for these documents, by row."""
    suggester = Suggester(index, labels, labeller, precision)
    found: dict[int, Suggestion] = {}
    done = 0
    for batch in batches(index, keys):
        for key, document in zip(batch, suggester.suggest_many(batch), strict=True):
            found.update(zip(index.rows(key), document.sentences, strict=True))
        progress("Labelling", done := done + len(batch), len(keys))
    return found
