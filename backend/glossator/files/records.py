"""Records from JSON Lines, JSON, CSV or Excel."""

import re
from collections.abc import Sequence
from pathlib import Path

from glossator.files.decoding import decode
from glossator.files.delimited import delimited_records
from glossator.files.fields import Record, RecordFile
from glossator.files.formats import Format, format_of
from glossator.files.json_records import json_records
from glossator.files.limits import MAX_RECORDS_BYTES, read_bytes, source_name
from glossator_models.errors import InputError

JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]]|$)')


def read_records(path: Path | str, required: Sequence[str], optional: Sequence[str] = ()) -> list[Record]:
    """The records of a file, or of standard input for "-". Each has a value for every required field.

    Required and optional fields are found in any case and spacing. A table's values are text, or None.
    """
    return read_record_file(path, required, optional).records


def read_record_file(path: Path | str, required: Sequence[str], optional: Sequence[str] = ()) -> RecordFile:
    """As `read_records`, for callers whose own errors should name the line."""
    file = records_from_bytes(read_bytes(path, MAX_RECORDS_BYTES), source_name(path), required, optional)
    for index, record in enumerate(file.records):
        for field in required:
            if not isinstance(record.get(field), str):
                file.require(index, field)
    return file


def records_from_bytes(
    content: bytes,
    name: str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    columns: Sequence[str] = (),
) -> RecordFile:
    """The records, unchecked: `required` only finds them. `columns` stands in for a missing header."""
    known = [*required, *optional]
    kind = format_of(content, name)
    if kind is Format.EXCEL:
        from glossator.files.excel import excel_records

        file = excel_records(content, name, required, known, columns)
    elif kind not in (Format.JSON, Format.CSV, Format.TEXT):
        raise InputError(f"{name} is a {kind.value} document. This needs JSON Lines, JSON, CSV or Excel.")
    else:
        text = decode(content, name)
        if kind is Format.JSON or JSON_START.match(text):
            file = json_records(text, name, required, known)
        else:
            file = delimited_records(text, name, required, known, columns)
    if not file.records:
        raise InputError(f"{name} is empty: it holds no records.")
    return file
