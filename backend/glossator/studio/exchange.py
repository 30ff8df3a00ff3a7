"""Dossiers to and from the JSON that Label Studio imports and exports."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from glossator.records import Origin, Prediction, Region
from glossator.studio.client import Studio
from glossator.studio.layout import Layout
from glossator.studio.results import read_regions, write_prediction, write_regions
from glossator.transfer.dossier import FORMAT_KEY, Dossier, Guess, Labelled, Submitted, as_record, checked
from glossator_models.documents import Span
from glossator_models.errors import InputError

_LABELLING = ("labels", "choices", "taxonomy")
_GUESSES_VERSION = "Glossator's guesses"


def is_task(record: Mapping[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and FORMAT_KEY not in record


def task_data(layout: Layout, dossier: Dossier) -> dict[str, Any]:
    data = {"title": dossier.title, **dossier.data}
    *parents, last = layout.labelling.field.split(".")
    holder: dict[str, Any] = data
    for key in parents:
        holder[key] = dict(holder[key]) if isinstance(holder.get(key), dict) else {}
        holder = holder[key]
    holder[last] = dossier.text
    return data


def write_task(layout: Layout, dossier: Dossier) -> dict[str, Any]:
    """Labels made outside the document go in `meta`, because any annotation would mark the task as done."""
    outside = [replace(one, annotation=None) for one in dossier.labels if None in (one.annotation, one.start)]
    task = {
        "id": dossier.id,
        **import_form(layout, dossier),
        "meta": {FORMAT_KEY: {"labels": [as_record(one) for one in outside]}},
    }
    if dossier.guesses:
        regions = [replace(_region(layout, one), origin=Origin.SUGGESTION, score=one.score) for one in dossier.guesses]
        score = sum(one.score for one in dossier.guesses) / len(regions)
        task["predictions"] = [write_prediction(layout, Prediction(regions, round(score, 3)), _GUESSES_VERSION)]
    return task


def import_form(layout: Layout, dossier: Dossier) -> dict[str, Any]:
    annotations = [write_annotation(layout, dossier, one) for one in dossier.annotations]
    return {"data": task_data(layout, dossier), "annotations": annotations}


def add_annotation(studio: Studio, task: int, layout: Layout, dossier: Dossier, submitted: Submitted) -> None:
    body = write_annotation(layout, dossier, submitted)
    wanted = ("result", "completed_by", "lead_time")
    studio.call("POST", f"/api/tasks/{task}/annotations/", {key: body[key] for key in wanted})


def write_annotation(layout: Layout, dossier: Dossier, submitted: Submitted) -> dict[str, Any]:
    regions = [
        replace(_region(layout, one), origin=one.origin, batch=one.batch, id=one.region_id)
        for one in dossier.labels
        if one.annotation == submitted.id and one.start is not None
    ]
    # The editor knows one region for all the choices on a task, or for all the labels on a span.
    merged: dict[object, Region] = {}
    for region in regions:
        if (key := (region.span, region.id)) in merged:
            region = replace(merged[key], values=merged[key].values + region.values)
        merged[key] = region
    for position, answer in enumerate(submitted.answers):
        span = None if answer.start is None or answer.end is None else Span(answer.start, answer.end)
        quote = dossier.text[slice(*span)] if span else ""
        merged[position] = Region(answer.control, answer.values, span, quote, answer.origin)
    author, record = submitted.author, as_record(submitted)
    return {
        "id": submitted.id,
        "completed_by": {"email": author} if isinstance(author, str) else author,
        "result": [{"origin": "manual"} | item for item in write_regions(layout, merged.values())] + submitted.results,
        "lead_time": submitted.seconds,
        "updated_at": record["time"],
        # Label Studio takes an imported annotation for ground truth unless told otherwise.
        "ground_truth": False,
        FORMAT_KEY: {"opened": record["opened"], "offered": submitted.offered},
    }


def submitted_regions(layout: Layout, dossier: Dossier, submitted: Submitted) -> list[Region]:
    """As the store will hold them."""
    return read_regions(write_annotation(layout, dossier, submitted)["result"])


def _region(layout: Layout, one: Labelled | Guess) -> Region:
    control = layout.labelling
    span = Span(one.start or 0, one.end or 0) if control.spans else None
    return Region(control.name, (control.label_values.get(one.label, one.label),), span, one.text)


def read_task(layout: Layout, task: Mapping[str, Any], text_field: str, title: str) -> Dossier:
    """Without its predictions, drafts and skips."""
    data = task["data"]
    text = data.get(text_field, layout.source(data))
    if not isinstance(text, str):
        raise InputError(f'its data has no text under "{text_field}". Name the field with --field text=NAME.')
    labels = checked(list[Labelled], _note(task.get("meta")).get("labels", []), "meta")
    annotations = []
    for number, body in enumerate(checked(list[dict[str, Any]], task.get("annotations") or [], "annotations")):
        if body.get("was_cancelled"):
            continue
        author = body.get("completed_by")
        author = author.get("email", author.get("id")) if isinstance(author, dict) else author
        known = {**_note(body), "id": number, "author": author, "seconds": body.get("lead_time")}
        annotations.append(submitted := checked(Submitted, known, "annotations"))
        for item in checked(list[dict[str, Any]], body.get("result") or [], "result"):
            control = layout.controls.get(str(item.get("from_name")))
            if _is_label(layout, item):
                labels += _read_labels(item, submitted)
            elif not (control and control.probe):
                submitted.results.append(item)
    others = {name: value for name, value in data.items() if name not in (text_field, layout.labelling.field)}
    return Dossier(title=title, text=text, data=others, annotations=annotations, labels=labels)


def _note(holder: Any) -> dict[str, Any]:
    note = holder.get(FORMAT_KEY) if isinstance(holder, dict) else None
    return note if isinstance(note, dict) else {}


def _is_label(layout: Layout, item: Mapping[str, Any]) -> bool:
    """Another project may have had another name for the control."""
    main, name, value = layout.labelling, str(item.get("from_name")), item.get("value")
    if item.get("type") not in _LABELLING or main.type not in _LABELLING or not isinstance(value, dict):
        return False
    if name in layout.controls:
        return name == main.name
    # Choices on a span are remarks about its label.
    return (item["type"] != "choices" and "start" in value) == main.spans and (main.spans or "start" not in value)


def _read_labels(item: Mapping[str, Any], submitted: Submitted) -> Iterator[Labelled]:
    for region in read_regions([item]):
        start, end = region.span or (None, None)
        for value in region.values:
            yield Labelled(
                start=start,
                end=end,
                label=value,
                author=submitted.author,
                origin=region.origin,
                annotation=submitted.id,
                batch=region.batch,
                region_id=region.id,
            )
