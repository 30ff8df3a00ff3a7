"""A review task in Label Studio's own terms: its data, its place in the stream, and what a submission says."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from html import escape
from typing import Any

from glossator.records import Region
from glossator.studio.client import Studio
from glossator_models.differences import Change, mark_differences

OFFER_FIELD = "offer"

_COLUMNS = ("id", "completed_at", "annotators", "data", "data.seed", "data.status")
_LONGEST = 2_000
_TAGS = {Change.CHANGED: "<mark>{}</mark>", Change.MISSING: "<del>{}</del> "}


class Standing(StrEnum):
    ASKED = "Asked about"
    STOCK = "Proposed"
    ANSWERED = "Answered"
    WITHDRAWN = "Withdrawn"


# The stream goes by id, except that tasks which want several annotations come first, even before one that the
# person left open. A task marked as labelled leaves the stream, yet an editor that has it open can still submit.
_PLACES = {
    Standing.ASKED: {"overlap": 100, "is_labeled": False},
    Standing.STOCK: {"overlap": 1, "is_labeled": False},
    Standing.ANSWERED: {"overlap": 1, "is_labeled": True},
    Standing.WITHDRAWN: {"overlap": 0, "is_labeled": True},
}


@dataclass(frozen=True)
class Source:
    """The document that a sentence is from, and the lateral page at that sentence."""

    title: str
    url: str | None


@dataclass(frozen=True)
class Option:
    position: int
    text: str
    copies: int
    ticked: bool
    before: str
    after: str
    source: Source | None


@dataclass(frozen=True)
class ReviewTask:
    """`source` is None, and `seed` empty, once the seed's document is deleted."""

    offer: str
    standing: Standing
    seed: str
    source: Source | None
    labels: Sequence[str]
    proposed: str | None
    options: Sequence[Option]


def add_list_view(studio: Studio, project: int) -> None:
    """A tab for the project's list of tasks, without the columns that hold markup."""
    columns = studio.call("GET", "/api/dm/columns", project=project)["columns"]
    names = [f"data.{column['id']}" if column.get("parent") else column["id"] for column in columns]
    hidden = [f"tasks:{name}" for name in (*names, f"data.{OFFER_FIELD}") if name not in _COLUMNS]
    view = {"title": "Review tasks", "hiddenColumns": {"explore": hidden, "labeling": hidden}}
    view["columnsWidth"] = {"tasks:data.seed": 640}
    studio.call("POST", "/api/dm/views/", {"project": project, "data": view})


def write_task(task: ReviewTask) -> dict[str, Any]:
    """The fields of the task. An import takes only the data; the others need an update."""
    seed = _plain(task.seed)
    data = {
        "seed": seed or "(This sentence's document was deleted.)",
        "status": task.standing.value,
        "about": _about(task),
        # The editor reads `$name` in a value as a reference to the task's data, but not in an alias.
        "labels": [
            {"value": f"label-{place}", "alias": name, "html": escape(name), "selected": name == task.proposed}
            for place, name in enumerate(task.labels)
        ],
        "options": [
            {"value": _value(option.position), "html": _row(seed, option), "selected": option.ticked}
            for option in task.options
        ],
        OFFER_FIELD: task.offer,
    }
    return {"data": data, **_PLACES[task.standing]}


def read_answer(
    regions: Sequence[Region], labels: Collection[str], positions: Collection[int]
) -> tuple[str | None, list[int]]:
    """The label chosen and the rows ticked, as far as they are among `labels` and `positions`."""
    chosen = [value for region in regions if region.control == "label" for value in region.values]
    ticked = {value for region in regions if region.control == "members" for value in region.values}
    label = chosen[0] if len(chosen) == 1 and chosen[0] in labels else None
    return label, sorted(position for position in positions if _value(position) in ticked)


def _value(position: int) -> str:
    return f"row-{position}"


def _plain(text: str) -> str:
    line = " ".join(text.replace("\0", " ").split())
    return line if len(line) <= _LONGEST else line[:_LONGEST] + "…"


def _link(text: str, url: str | None) -> str:
    shown = escape(_plain(text))
    return f'<a href="{escape(url)}" target="_blank" rel="noopener">{shown}</a>' if url else shown


def _about(task: ReviewTask) -> str:
    parts = ["Every ticked sentence gets the label that you choose."]
    if task.standing is Standing.WITHDRAWN:
        parts = ["Withdrawn, because its sentences have since been labelled or changed."]
    if task.source:
        opening = "Asked about in" if task.standing is Standing.ASKED else "From"
        parts.insert(0, f"{opening} {_link(task.source.title, None)}.")
        if task.source.url:
            parts.append(_link("Open in the lateral page", task.source.url))
    return f"<span>{' '.join(parts)}</span>"


def _row(seed: str, option: Option) -> str:
    text = _plain(option.text)
    pieces = mark_differences(seed or text, text)
    html = "".join(_TAGS.get(piece.change, "{}").format(escape(piece.text)) for piece in pieces)
    if option.copies > 1:
        html += f'<span class="review-copies">×{option.copies:,}</span>'
    if option.source:
        around = f": {_plain(option.before)} ▮ {_plain(option.after)}" if option.before or option.after else ""
        html += f'<span class="review-context">{_link(option.source.title, option.source.url)}{escape(around)}</span>'
    return html
