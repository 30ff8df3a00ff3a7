"""The probe in Label Studio's labelling screen: a marked sentence's nearest, as text in a panel."""

from collections.abc import Iterator, Sequence
from uuid import uuid4

from sqlalchemy import update

from glossator.labelling.blind import is_blind
from glossator.labelling.corpus import Corpus
from glossator.lateral.links import lateral_url
from glossator.lateral.places import open_task, row_near
from glossator.lateral.search import Hit, find_similar
from glossator.records import Origin, Prediction, Region
from glossator.review.seeds import ask_about
from glossator.service import Service
from glossator.store.tables import Project, Task
from glossator.studio.layout import PANEL
from glossator_models.differences import Change, mark_differences
from glossator_models.labels import UNLABELLED

_LISTED = 10
_QUOTED_CHARACTERS = 300
_WRITTEN = {Change.CHANGED: "«{}»", Change.MISSING: "[no “{}”] "}


def answer_probe(service: Service, project: Project, task: Task, marked: Sequence[Region]) -> Prediction:
    """With Auto-Annotation on, ordinary labels make the editor call too. Those get no answer."""
    control, span = project.layout.controls.get(marked[-1].control), marked[-1].span
    if control is None or not control.probe or span is None or not task.digest:
        return Prediction()
    corpus, entry = open_task(service, project, task.number)
    seed = corpus.row_at(entry, span)
    seed = row_near(corpus, entry, span.start) if seed is None else seed
    sentence = corpus.index.span(seed)
    with service.store.session() as session:
        session.execute(update(Task).filter_by(id=task.id).values(probed=sentence.start))
    queued = ask_about(service, project, task.id, sentence)
    if PANEL not in project.layout.controls:
        return Prediction()
    lines = list(_lines(corpus, seed, with_labels=not is_blind(project, task.number)))
    if queued:
        lines.append(f"Queued as a review task in {queued.name}.")
    if url := lateral_url(project, task.number, sentence.start):
        lines.append(f"To label these at once, follow the link to the lateral page: {url}")
    # The editor ignores a reply whose id is already on screen.
    return Prediction([Region(PANEL, ("\n".join(lines),), origin=Origin.SUGGESTION, id=uuid4().hex[:10])])


def _lines(corpus: Corpus, seed: int, with_labels: bool) -> Iterator[str]:
    text = corpus.index.text(seed)
    hits = find_similar(corpus, seed, _LISTED)
    yield f"Most like “{_shortened(text)}”" if hits else "No other sentence is indexed yet."
    for hit in hits:
        pieces = mark_differences(text, corpus.index.text(hit.row))
        quote = "".join(_WRITTEN.get(piece.change, "{}").format(piece.text) for piece in pieces)
        label = f" · {_labels(corpus, hit)}" if with_labels else ""
        others = f" and {len(hit.copies) - 1} more" if len(hit.copies) > 1 else ""
        yield f"{hit.score:.0%}{label} · {_shortened(quote)} — {corpus.entry_at(hit.row).title}{others}"


def _labels(corpus: Corpus, hit: Hit) -> str:
    codes = corpus.shown_codes[hit.copies].tolist()
    names = dict.fromkeys(corpus.labels.names[code] for code in codes if code != UNLABELLED)
    return " / ".join(names) or "unlabelled"


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _QUOTED_CHARACTERS else text[: _QUOTED_CHARACTERS - 1] + "…"
