"""The files that an import reads, and the documents in each."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from glossator.files.cases import cases_in
from glossator.files.fields import Record, RecordFile
from glossator.files.formats import SUFFIXES, Format, format_of
from glossator.files.limits import MAX_RECORDS_BYTES, read_bytes, source_name
from glossator.files.records import JSON_START, records_from_bytes
from glossator.files.tables import MissingColumnError
from glossator.files.text import text_from_bytes
from glossator.studio import exchange
from glossator.studio.layout import Kind, Layout
from glossator.transfer import spreadsheet
from glossator.transfer.choices import Choices, Report
from glossator.transfer.dossier import FORMAT_KEY, Dossier, Submitted, from_json
from glossator.transfer.extras import extras_in
from glossator.transfer.published import Fields, read_case, read_document, read_sentences
from glossator_models.errors import InputError
from glossator_models.revision.cases import Case

_NAMES_SHOWN = 5


class Source(NamedTuple):
    path: Path
    title: str


class Item(NamedTuple):
    """One document of a file. `read` raises an `InputError` that spoils only this one."""

    place: str
    read: Callable[[], Dossier | Case]
    exported: bool = False


def find_sources(paths: Sequence[Path], report: Report) -> list[Source]:
    """Files as named, and the documents under folders, each titled by its path there."""
    sources, others = [], []
    for path in paths:
        if not path.is_dir():
            sources.append(Source(path, "Standard input" if str(path) == "-" else path.stem))
            continue
        walk = os.walk(path, onerror=lambda e: report.failures.append(f"{e.filename} cannot be read: {e.strerror}."))
        for folder, folders, names in walk:
            folders[:] = sorted(name for name in folders if not _is_hidden(name))
            for file in (Path(folder, name) for name in sorted(names) if not _is_hidden(name)):
                if file.suffix.lower() in SUFFIXES and file.is_file():
                    sources.append(Source(file, file.relative_to(path).with_suffix("").as_posix()))
                else:
                    others.append(str(file))
    if others:
        more = f" and {len(others) - _NAMES_SHOWN:,} more" if len(others) > _NAMES_SHOWN else ""
        report.remarks.append(f"Passed over as not documents: {', '.join(others[:_NAMES_SHOWN])}{more}.")
    # A name that is not in the system's encoding holds surrogates, which JSON cannot carry.
    return [source._replace(title=source.title.encode(errors="replace").decode()) for source in sources]


def _is_hidden(name: str) -> bool:
    """Word keeps a "~$" file beside a document that is open."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def read_source(source: Source, layout: Layout, choices: Choices, report: Report) -> list[Item]:
    name, content = source_name(source.path), read_bytes(source.path, MAX_RECORDS_BYTES)
    kind = format_of(content, name)
    # Standard input and pipes have no suffix to go by.
    is_json = not source.path.suffix and JSON_START.match(content[:1000].decode("utf-8-sig", "ignore"))
    is_table = kind is Format.TEXT and (choices.columns or is_json)
    if kind in (Format.JSON, Format.CSV, Format.EXCEL) or is_table:
        return list(_items(_records(content, name, layout, choices), source.title, layout, choices, report))
    if layout.kind is Kind.REVISION:
        raise InputError(f'{name} is one text. A revision project takes records with "facts", and "draft" or "view".')
    dossier = Dossier(title=source.title, text=text_from_bytes(content, name))
    return [Item(name, lambda: dossier)]


def _records(content: bytes, name: str, layout: Layout, choices: Choices) -> RecordFile:
    """A table's header is found by the column that holds the text, which has one of two usual names."""
    role = "facts" if layout.kind is Kind.REVISION else "text"
    first = choices.fields.get(role, role)
    second = "text" if layout.kind is Kind.REVISION else layout.labelling.field
    try:
        return records_from_bytes(content, name, [first], columns=choices.columns)
    except MissingColumnError as error:
        with suppress(MissingColumnError):
            return records_from_bytes(content, name, [choices.fields.get(role, second)], columns=choices.columns)
        raise InputError(f"{error} Name the column with --field {role}=NAME, or all with --columns.") from None


def _items(file: RecordFile, title: str, layout: Layout, choices: Choices, report: Report) -> Iterator[Item]:
    exported: dict[str, list[int]] = {}
    sentences: dict[str, list[int]] = {}
    for index, record in enumerate(file.records):
        place = file.name if len(file.records) == 1 else file.place(index)
        own_title = title if len(file.records) == 1 else f"{title} {index + 1}"
        fields = _fields(record, layout, choices)
        if FORMAT_KEY in record:
            yield Item(place, partial(from_json, record), exported=True)
        elif spreadsheet.is_row(record):
            exported.setdefault(record["id"], []).append(index)
        elif exchange.is_task(record) and fields.key("text") is None:
            yield Item(place, partial(_read_task, record, own_title, layout, choices), exported=True)
        elif layout.kind is Kind.REVISION and fields.get("draft") is None and fields.key("view"):
            yield Item(place, partial(_read_judgment, fields, own_title))
        elif layout.kind is Kind.REVISION:
            yield Item(place, partial(read_case, fields, own_title))
        elif layout.labelling.spans and (doc := _document_of(fields, title)) is not None:
            sentences.setdefault(doc, []).append(index)
        else:
            yield Item(place, partial(read_document, fields, own_title, choices, report))
    for indexes in exported.values():
        rows = [file.records[index] for index in indexes]
        yield Item(file.place(indexes[0]), partial(_read_rows, rows), exported=True)
    for doc, indexes in sentences.items():
        members = [_fields(file.records[index], layout, choices) for index in indexes]
        yield Item(file.place(indexes[0]), partial(_read_corpus_document, members, doc, choices, report))


def _text_role(layout: Layout) -> str:
    return "draft" if layout.kind is Kind.REVISION else "text"


def _fields(record: Record, layout: Layout, choices: Choices) -> Fields:
    """The text may go by the name that the project's config gives it."""
    role = _text_role(layout)
    own = Fields(record, {role: layout.labelling.field, **choices.fields})
    return own if own.key(role) else Fields(record, choices.fields)


def _document_of(fields: Fields, title: str) -> str | None:
    """The document that a record is a sentence of, if it is one: its `doc`, or else the whole file."""
    if fields.key("spans"):
        return None
    if fields.key("doc") or "doc" in fields.names:
        return str("" if fields.get("doc") is None else fields.get("doc")).strip()
    is_labelled = fields.key("label") and not isinstance(fields.get("label"), list)
    return title if is_labelled and not fields.key("title") else None


def _read_corpus_document(rows: Sequence[Fields], doc: str, choices: Choices, report: Report) -> Dossier:
    if not doc:
        raise InputError(f'{len(rows):,} sentences from here on have no "{choices.fields.get("doc", "doc")}".')
    return read_sentences(rows, doc, choices, report)


def _read_rows(rows: Sequence[Record]) -> Dossier:
    return from_json(spreadsheet.from_rows(rows))


def _read_task(record: Record, title: str, layout: Layout, choices: Choices) -> Dossier:
    fields = _fields(record["data"], layout, choices)
    title = fields.title(f"Task {record['id']}" if "id" in record else title)
    dossier = exchange.read_task(layout, record, fields.key(_text_role(layout)) or layout.labelling.field, title)

    def completed(one: Submitted) -> Submitted:
        result = record["annotations"][one.id].get("result") or []
        return replace(one, results=list(extras_in(layout, result, lambda item: item not in one.results)))

    return replace(dossier, annotations=list(map(completed, dossier.annotations)))


def _read_judgment(fields: Fields, title: str) -> Case:
    record = {"id": fields.title(title), "facts": fields.text("facts"), "view": fields.text("view")}
    try:
        return cases_in(RecordFile("", [record | {"masked": fields.get("masked")}], [1]))[0]
    except InputError as error:
        raise InputError(str(error).partition(": ")[2]) from None
