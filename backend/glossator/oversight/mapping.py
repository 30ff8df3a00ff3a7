"""The map of a project: drawn by a job, and filled with today's text and labels when it is shown."""

from typing import Any

import numpy as np

from glossator.jobs.run import Run
from glossator.labelling.corpus import Corpus
from glossator.oversight.reports import Report, find_row, make_report
from glossator_models.corpus_map import POINTS, draw_map, typical_words
from glossator_models.labels import UNLABELLED

KIND = "map"
_CHANGED_SHARE = 0.1
"""Drawing again moves everything, so it waits until this share of the sentences has come or gone."""
_SHOWN_CHARACTERS = 400


def run_map(run: Run) -> None:
    def make(corpus: Corpus) -> Report:
        drawn = draw_map(corpus.index, corpus.visible, corpus.labels.codes != UNLABELLED, progress=run.progress)
        places = drawn.places.astype(float).round(4)
        columns = (values.tolist() for values in (drawn.rows, places, drawn.clusters, drawn.weights))
        points = [(corpus.index.locate(row), *rest) for row, *rest in zip(*columns, strict=True)]
        return {"points": points, **_sizes(corpus)}

    make_report(run, KIND, make)


def _sizes(corpus: Corpus) -> dict[str, int]:
    labelled = np.count_nonzero(corpus.labels.codes != UNLABELLED)
    return {"sentences": int(np.count_nonzero(corpus.visible)), "labelled": int(labelled)}


def is_stale(report: Report | None, corpus: Corpus) -> bool:
    now = _sizes(corpus)
    if report is None or not now["sentences"]:
        return now["sentences"] > 0
    lost = sum(corpus.entry_of(key) is None for (key, _), *_ in report["points"])
    changed = max(abs(now["sentences"] / max(report["sentences"], 1) - 1), lost / max(len(report["points"]), 1))
    # A sample drawn before there were labels holds few of them.
    outlabelled = now["sentences"] > POINTS > 4 * report["labelled"] and now["labelled"] > 4 * report["labelled"] + 100
    return changed > _CHANGED_SHARE or outlabelled or report["encoder"] != corpus.index.encoder


def show_map(report: Report, corpus: Corpus) -> dict[str, Any]:
    """The clusters' names are worked out here too, since they are words of the text."""
    points = []
    for (key, position), (x, y), cluster, weight in report["points"]:
        if (row := find_row(corpus, key, position)) is not None:
            entry, text = corpus.entry_at(row), " ".join(corpus.index.text(row).split())
            shown = text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 1] + "…"
            place = {"task": entry.number, "title": entry.title, "at": corpus.index.span(row).start, "text": shown}
            points.append(
                {"x": x, "y": y, "cluster": cluster, "weight": weight, "label": int(corpus.labels.codes[row]), **place}
            )
    names = typical_words([point["text"] for point in points], [point["cluster"] for point in points])
    return {"points": points, "clusters": names}
