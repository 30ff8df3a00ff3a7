"""The paper's picture of each method: the sentences' first two principal components, coloured by label."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy.sparse import csr_array
from sklearn.decomposition import PCA

from glossator_models.documents import Vectors
from glossator_models.errors import InputError
from glossator_models.evaluation.similar_methods import Method
from glossator_models.labels import UNLABELLED, Labels

_MOST_POINTS = 10_000
_COLUMNS = 3


def plot_components(methods: Sequence[Method], labels: Labels, path: Path) -> None:
    # Shuffled, so that no label is drawn over the others.
    rows = np.random.default_rng(0).permutation(np.flatnonzero(labels.codes != UNLABELLED))[:_MOST_POINTS]
    palette = colormaps["tab10" if len(labels.names) <= 10 else "tab20"]
    colours = palette(np.arange(len(labels.names)) % palette.N)
    lines = math.ceil((len(methods) + 1) / _COLUMNS)
    # A label is text, even with dollar signs in it.
    with rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(4 * _COLUMNS, 3.6 * lines), layout="constrained")
        panels = figure.subplots(lines, _COLUMNS, squeeze=False).ravel()
        size = min(30, 2 + 3000 / len(rows))
        for panel, method in zip(panels, methods, strict=False):
            points = _components(method.points[rows])
            panel.scatter(*points.T, s=size, c=colours[labels.codes[rows]], alpha=0.6, lw=0, rasterized=True)
            panel.set(title=method.name.rsplit("/", 1)[-1], xticks=[], yticks=[])
        for panel in panels[len(methods) :]:
            panel.set_axis_off()
        dots = [Line2D([], [], marker="o", linestyle="", color=colour) for colour in colours]
        panels[len(methods)].legend(dots, labels.names, loc="center", frameon=False, fontsize=12)
        try:
            figure.savefig(path, dpi=90)
        except OSError as error:
            raise InputError(f"The plot cannot be written to {path}: {error.strerror}.") from error


def _components(points: Vectors | csr_array) -> Vectors:
    if min(points.shape) < 3:
        return np.zeros((points.shape[0], 2), np.float32)
    found: Vectors = PCA(2, random_state=0).fit_transform(points)
    return found
