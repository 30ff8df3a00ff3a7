"""Suggesting labels: a model trained on people's labels, corrected at once by each sentence's labelled neighbours."""

from glossator_models.labeller.assessment import Evaluation, Figures, LabelFigures
from glossator_models.labeller.beliefs import Beliefs
from glossator_models.labeller.corpus import label_corpus
from glossator_models.labeller.model import Labeller
from glossator_models.labeller.suggester import DEFAULT_PRECISION, DocumentSuggestions, Suggester, Suggestion
from glossator_models.labeller.training import Training, train_labeller

__all__ = [
    "DEFAULT_PRECISION",
    "Beliefs",
    "DocumentSuggestions",
    "Evaluation",
    "Figures",
    "LabelFigures",
    "Labeller",
    "Suggester",
    "Suggestion",
    "Training",
    "label_corpus",
    "train_labeller",
]
