"""Dossiers from records that others wrote: documents with spans, sentence corpora and cases."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from glossator.files.fields import Record, field_name, is_blank, listed
from glossator.labelling.marks import whole_span
from glossator.transfer.choices import Choices, Report
from glossator.transfer.dossier import FACTS, GUESS_ORIGIN, Dossier, Labelled, Submitted, checked
from glossator_models.errors import InputError

_USUAL_NAMES = {
    "title": ("title", "name", "doc", "id", "filename"),
    "spans": ("spans", "sentences", "entities", "annotations", "labels", "label"),
    "label": ("label", "labels"),
    "start": ("start", "start_offset"),
    "end": ("end", "end_offset"),
    # In legal data an author is more often the judge than the annotator.
    "author": (),
}
_BETWEEN_SENTENCES = "\n\n"


class Fields:
    """A record's values by our names for them."""

    def __init__(self, record: Record, names: Mapping[str, str]) -> None:
        self.record, self.names = record, names
        self._keys = {field_name(key): key for key in record}

    def key(self, name: str) -> str | None:
        spellings = (self.names[name],) if name in self.names else _USUAL_NAMES.get(name, (name,))
        keys = (self._keys[key] for spelling in spellings if (key := field_name(spelling)) in self._keys)
        return next((key for key in keys if name != "spans" or _is_spans(self.record[key])), None)

    def get(self, name: str) -> Any:
        key = self.key(name)
        return None if key is None or is_blank(self.record[key]) else self.record[key]

    def text(self, name: str, holder: str = "it") -> str:
        if self.key(name) is None:
            raise self.missing(name, holder)
        if isinstance(value := self.get(name), list | dict) or value is None:
            raise InputError(f'"{self.key(name)}" holds no text.')
        return str(value)

    def missing(self, name: str, holder: str) -> InputError:
        return InputError(
            f'{holder} has no "{self.names.get(name, name)}", only {listed(list(self.record))}. '
            f"Name the field with --field {name}=NAME" + (", or give --no-labels." if name == "label" else ".")
        )

    def title(self, otherwise: str) -> str:
        return str(self.get("title") or otherwise).strip()

    def others(self, *used: str) -> Record:
        """Plain values, which can be filtered by in Label Studio. Labels stay out of annotators' sight."""
        keys = {self.key(name) for name in (*used, "label", "spans", "author", "score")} | {"title"}
        plain = {key: value for key, value in self.record.items() if isinstance(value, str | int | float)}
        return {key: value for key, value in plain.items() if key not in keys and not is_blank(value)}


def _is_spans(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def read_case(fields: Fields, title: str) -> Dossier:
    data = fields.others("facts", "draft") | {FACTS: fields.text("facts")}
    return Dossier(title=fields.title(title), text=fields.text("draft"), data=data)


def read_document(fields: Fields, title: str, choices: Choices, report: Report) -> Dossier:
    """A full text, with one label for all of it or a list of spans."""
    text = fields.text("text")
    labels = []
    if choices.labels and (spans := fields.get("spans")):
        inner = {name: key for name, key in fields.names.items() if name != "text"}
        items = [Fields(item if isinstance(item, dict) else _triple(item), inner) for item in spans]
        if not any(item.key("label") for item in items):
            raise items[0].missing("label", f'"{fields.key("spans")}"')
        for item in items:
            start, end = (checked(int | None, item.get(name), name) for name in ("start", "end"))  # type: ignore[arg-type]
            labels += _labels(item, start, end, str(item.get("text") or ""), report)
    elif choices.labels:
        if "spans" in fields.names and field_name(fields.names["spans"]) not in map(field_name, fields.record):
            raise fields.missing("spans", "it")
        labels = _labels(fields, *whole_span(text), "", report)
    dossier = Dossier(title=fields.title(title), text=text, data=fields.others("text"))
    return _with_labels(dossier, labels, finished=not choices.unfinished)


def _triple(item: Any) -> Record:
    if not isinstance(item, list) or len(item) != 3:
        raise InputError("a span must be an object, or [start, end, label].")
    return dict(zip(("start", "end", "label"), item, strict=True))


def read_sentences(rows: Sequence[Fields], title: str, choices: Choices, report: Report) -> Dossier:
    """One document from its sentences. It counts as finished if every one has a label."""
    rows = [row for row in rows if row.key("text") is None or str(row.get("text") or "").strip()]
    sentences = [row.text("text").strip() for row in rows]
    labels, start, complete = [], 0, True
    for row, sentence in zip(rows, sentences, strict=True):
        own = _labels(row, start, start + len(sentence), "", report) if choices.labels else []
        labels += own
        complete = complete and bool(own)
        start += len(sentence) + len(_BETWEEN_SENTENCES)
    first = rows[0].others("text", "start", "end") if rows else {}
    shared = {key: value for key, value in first.items() if all(row.record.get(key) == value for row in rows)}
    title = str(rows[0].record.get("title") or title) if rows else title
    dossier = Dossier(title=title, text=_BETWEEN_SENTENCES.join(sentences), data=shared)
    return _with_labels(dossier, labels, finished=complete and not choices.unfinished)


def _labels(fields: Fields, start: int | None, end: int | None, quote: str, report: Report) -> list[Labelled]:
    value = fields.get("label")
    names = [name for one in (value if isinstance(value, list) else [value]) if (name := str(one).strip())]
    if value is None or not names:
        return []
    # `glossator label` marks its guesses by giving them a score.
    if fields.get("score") is not None or fields.get("origin") == GUESS_ORIGIN:
        report.tally["labels left out because they have a score, as a model's guesses do"] += len(names)
        return []
    author = None if fields.get("author") is None else fields.text("author")
    return [Labelled(start=start, end=end, text=quote, label=name, author=author) for name in names]


def _with_labels(dossier: Dossier, labels: list[Labelled], finished: bool) -> Dossier:
    """Finished work is one annotation per author."""
    if not finished:
        return replace(dossier, labels=labels)
    numbers = {author: number for number, author in enumerate(dict.fromkeys(one.author for one in labels))}
    annotations = [Submitted(number, author) for author, number in numbers.items()]
    labels = [replace(one, annotation=numbers[one.author]) for one in labels]
    return replace(dossier, annotations=annotations, labels=labels)
