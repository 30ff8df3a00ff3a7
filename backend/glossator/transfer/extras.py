"""What an annotation holds besides our labels: ratings, relations, other controls, and notes on regions.

These travel as Label Studio's own result items. Of a label, only the fields that we lack travel, under its region's
id and without a `type`, so that renaming or moving the label still works.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from glossator.records import Origin
from glossator.studio.exchange import write_annotation
from glossator.studio.layout import PANEL, Kind, Layout
from glossator.studio.results import read_regions
from glossator.transfer.dossier import FORMAT_KEY, Dossier, Submitted

ResultItem = dict[str, Any]

_KNOWN_OF_A_LABEL = ("id", "from_name", "to_name", "type", "value", "origin", "score")


def is_tool(layout: Layout, name: str, origin: Origin) -> bool:
    """Probe spans are questions, and the panels that we filled are submitted along with people's work."""
    if (control := layout.controls.get(name)) is None:
        return name == PANEL
    is_filled = layout.kind is Kind.REVISION and origin is Origin.SUGGESTION and name not in ("revised", "decision")
    return name == PANEL or control.probe or is_filled


def extras_in(layout: Layout, result: Sequence[Any], is_label: Callable[[ResultItem], bool]) -> Iterator[ResultItem]:
    for item in (item for item in result if isinstance(item, dict)):
        regions = read_regions([item])
        if is_tool(layout, str(item.get("from_name")), regions[0].origin if regions else Origin.MANUAL):
            continue
        if not (regions and is_label(item)):
            yield item
        elif regions[0].id and (rest := _rest_of_label(item)):
            yield {"id": regions[0].id, **rest}


def _rest_of_label(item: ResultItem) -> ResultItem:
    meta = dict(item["meta"]) if isinstance(item.get("meta"), dict) else {}
    # Our notes of several lines quote other tasks. The editor saves a person's note as one string.
    if meta.pop(FORMAT_KEY, None) and isinstance(meta.get("text"), list) and len(meta["text"]) > 1:
        del meta["text"]
    return {key: value for key, value in (item | {"meta": meta}).items() if value and key not in _KNOWN_OF_A_LABEL}


def with_extras(layout: Layout, dossier: Dossier) -> Dossier:
    """Ready to write as Label Studio's JSON: each annotation is all in its `results`, labels included."""
    annotations = [replace(one, answers=[], results=_result(layout, dossier, one)) for one in dossier.annotations]
    outside = [one for one in dossier.labels if None in (one.annotation, one.start)]
    return replace(dossier, annotations=annotations, labels=outside)


def _result(layout: Layout, dossier: Dossier, submitted: Submitted) -> list[ResultItem]:
    whole = [item for item in submitted.results if "type" in item]
    rests = {str(item.get("id")): item for item in submitted.results if "type" not in item}
    controls = {str(item.get("from_name")) for item in whole}
    answers = [one for one in submitted.answers if one.control not in controls]
    ours: list[ResultItem] = write_annotation(layout, dossier, replace(submitted, answers=answers, results=[]))[
        "result"
    ]
    for item in ours:
        if rest := rests.get(item.get("id", "")):
            meta = rest["meta"] if isinstance(rest.get("meta"), dict) else {}
            item.update(rest, meta=meta | item.get("meta", {}))
    return ours + whole
