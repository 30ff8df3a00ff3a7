"""The learning curve as a picture."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from glossator_models.evaluation.labels import CurvePoint
from glossator_models.evaluation.ordering import OrderingPoint


def plot_learning_curve(curve: Sequence[CurvePoint], ordering: Sequence[OrderingPoint], path: Path) -> None:
    """The file's ending chooses the format."""
    figure = Figure(figsize=(10 if ordering else 5.5, 4), layout="constrained")
    panels = figure.subplots(1, 2 if ordering else 1, squeeze=False, sharey=True)[0]
    for method, marker in zip(dict.fromkeys(point.method for point in curve), "os^", strict=False):
        points = [(point.documents, point.figures.macro_f1) for point in curve if point.method == method]
        panels[0].plot(*zip(*points, strict=True), marker=marker, label=method)
    panels[0].set(title="Learning curve", ylabel="Macro-F1 on unseen documents")
    panels[0].set_xticks(sorted({point.documents for point in curve}))
    if ordering:
        sizes = [point.documents for point in ordering]
        panels[1].plot(sizes, [point.lowest_first_macro_f1 for point in ordering], "o-", label="lowest score first")
        panels[1].plot(sizes, [point.random_macro_f1 for point in ordering], "s--", color="grey", label="random")
        panels[1].set(title="Order of work", xticks=sizes)
    for panel in panels:
        panel.set_xlabel("Labelled documents")
        panel.grid(alpha=0.3)
        panel.legend(loc="lower right")
    figure.savefig(path, dpi=120)
