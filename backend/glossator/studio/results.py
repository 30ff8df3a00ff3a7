"""Regions to and from the `result` lists of annotations and predictions."""

from collections.abc import Iterable, Iterator
from typing import Any

from glossator.records import PATH_SEPARATOR, Origin, Prediction, Region
from glossator.studio.layout import PANEL, Layout
from glossator_models.documents import Span

_VALUE_KEYS = {"labels": "labels", "choices": "choices", "taxonomy": "taxonomy", "textarea": "text"}
_ORIGINS = {origin.value: origin for origin in Origin}


def read_regions(result: Iterable[Any]) -> list[Region]:
    """Label Studio stores any result unchecked, so items that are not usable labels or text are passed over."""
    return [region for item in result if (region := _read_region(item))]


def _read_region(item: Any) -> Region | None:
    if not isinstance(item, dict) or not isinstance(value := item.get("value"), dict):
        return None
    listed = value.get(_VALUE_KEYS.get(str(item.get("type")), ""))
    values = tuple(_values([listed] if isinstance(listed, str) else listed))
    # The panel quotes other tasks, whose text must not outlive them here.
    if not values or not isinstance(item.get("from_name"), str) or item["from_name"] == PANEL:
        return None
    span = None
    if "start" in value or "end" in value:
        start, end = value.get("start"), value.get("end")
        if not (isinstance(start, int) and isinstance(end, int) and 0 <= start <= end):
            return None
        span = Span(start, end)
    origin, batch = _read_origin(item, values)
    return Region(item["from_name"], values, span, origin=origin, batch=batch, id=str(item.get("id", "")))


def _values(listed: Any) -> Iterator[str]:
    for value in listed if isinstance(listed, list) else ():
        if isinstance(value, str):
            yield value
        elif isinstance(value, list) and all(isinstance(step, str) for step in value):
            yield PATH_SEPARATOR.join(value)


def _read_origin(item: dict[str, Any], values: tuple[str, ...]) -> tuple[Origin, str | None]:
    """Our note in `meta` outlives edits, so it only counts while the region still has the values it names."""
    meta = item.get("meta")
    note = meta.get("glossator") if isinstance(meta, dict) else None
    if not isinstance(note, dict):
        return Origin.SUGGESTION if item.get("origin") == "prediction" else Origin.MANUAL, None
    if note.get("values") != list(values):
        return Origin.MANUAL, None
    batch = note.get("batch")
    return _ORIGINS.get(str(note.get("origin")), Origin.MANUAL), batch if isinstance(batch, str) else None


def write_regions(layout: Layout, regions: Iterable[Region]) -> list[dict[str, Any]]:
    return [_write_region(layout, region) for region in regions]


def _write_region(layout: Layout, region: Region) -> dict[str, Any]:
    control = layout.controls[region.control]
    values: list[Any] = list(region.values)
    if control.type == "taxonomy":
        paths = {label.value: list(label.path) for label in control.labels}
        values = [paths.get(value) or value.split(PATH_SEPARATOR) for value in values]
    value: dict[str, Any] = {_VALUE_KEYS[control.type]: values}
    if region.span:
        value |= {"start": region.span.start, "end": region.span.end, "text": region.quote}
    item = {"from_name": control.name, "to_name": control.to_name, "type": control.type, "value": value}
    meta: dict[str, Any] = {"text": list(region.notes)} if region.notes else {}
    if region.origin is not Origin.MANUAL:
        item["origin"] = "prediction"
        meta["glossator"] = {"origin": region.origin.value, "values": list(region.values)}
        if region.batch:
            meta["glossator"]["batch"] = region.batch
    optional: dict[str, Any] = {"id": region.id or None, "score": region.score, "meta": meta or None}
    return item | {key: given for key, given in optional.items() if given is not None}


def write_prediction(layout: Layout, prediction: Prediction, version: str) -> dict[str, Any]:
    result = write_regions(layout, prediction.regions)
    return {"result": result, "score": prediction.score, "model_version": version}
