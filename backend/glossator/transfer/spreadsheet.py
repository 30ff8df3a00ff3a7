"""The CSV export, and reading it back: a row per label, then rows that hold the document itself."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from glossator.files.fields import Record
from glossator.files.json_records import parse_json
from glossator.transfer.dossier import Dossier, Status, as_record, checked, to_json
from glossator_models.errors import InputError

_WORDS = ("title", "label", "text", "author", "batch", "region_id")
COLUMNS = (
    *("kind", "id", "title", "start", "end", "label", "text", "author", "origin"),
    *("status", "annotation", "batch", "time", "score", "region_id"),
)
_PIECE = 16_000
"""A cell of Excel holds 32,767 UTF-16 units, and a character can take two."""

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_FORMULA = re.compile(r"[\s\x00-\x1f'=+\-@#＝＋－＠]")
_NUMBER_OR_DATE = re.compile(rf"true|false|(?=.*\d)(?:[\W\d年月日]|{_MONTH}|[ap]m|e)*+", re.IGNORECASE)


def guarded(text: str) -> str:
    """With an apostrophe before what a spreadsheet would take for a formula, a number or a date."""
    return "'" + text if _FORMULA.match(text) or _NUMBER_OR_DATE.fullmatch(text) else text


def to_rows(dossier: Dossier) -> Iterator[Record]:
    rows = [
        {"kind": "label" if one.status is Status.COUNTS else "set aside", **as_record(one)} for one in dossier.labels
    ]
    rows += [{"kind": "guess", **as_record(one)} for one in dossier.guesses]
    record = to_json(dossier)
    details = {name: value for name, value in record.items() if name not in ("text", "spans", "set_aside", "guesses")}
    for kind, text in (("document", dossier.text), ("details", json.dumps(details | {"length": len(dossier.text)}))):
        for start in range(0, len(text), _PIECE):
            piece = text[start : start + _PIECE]
            rows.append({"kind": kind, "start": start, "end": start + len(piece), "text": piece})
    for row in rows:
        row |= {"id": dossier.id, "title": dossier.title}
        yield row | {name: guarded(row[name]) for name in _WORDS if isinstance(row.get(name), str)}


def is_row(record: Record) -> bool:
    return record.keys() >= set(COLUMNS)


def from_rows(rows: Sequence[Record]) -> Record:
    """One document's rows, in any order, as its line of the JSON Lines export."""
    by_kind: dict[str, list[Record]] = {kind: [] for kind in ("label", "set aside", "guess", "document", "details")}
    for row in rows:
        if row["kind"] not in by_kind:
            raise InputError(f'"kind" must be one of {", ".join(by_kind)}.')
        plain = {name: value.removeprefix("'") for name, value in row.items() if value is not None}
        by_kind[row["kind"]].append(plain)
    if not by_kind["details"]:
        raise InputError('its row of the kind "details" is missing. Import the file as exported.')
    details: dict[str, Any] = checked(dict, parse_json(_joined(by_kind, "details"), "its details"), "details")
    spans = {"spans": by_kind["label"], "set_aside": by_kind["set aside"], "guesses": by_kind["guess"]}
    return details | spans | {"text": _joined(by_kind, "document", details.get("length"))}


def _joined(by_kind: dict[str, list[Record]], kind: str, length: int | None = None) -> str:
    pieces = sorted((checked(int, row.get("start"), "start"), row.get("text", "")) for row in by_kind[kind])
    text = "".join(piece for _, piece in pieces)
    if [start for start, _ in pieces] != list(range(0, len(text), _PIECE)) or length not in (None, len(text)):
        raise InputError(f'its rows of the kind "{kind}" are missing or were changed. Import the file as exported.')
    return text
