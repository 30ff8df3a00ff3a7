"""Records from JSON Lines, JSON, CSV or Excel."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from glossator.files.decoding import decode
from glossator.files.limits import MAX_RECORDS_BYTES, read_bytes, source_name
from glossator_models.errors import InputError


def read_records(
    path: Path | str, required: Sequence[str], optional: Sequence[str] = ()
) -> list[dict[str, Any]]:
    name = source_name(path)
    records = []
    for number, line in enumerate(decode(read_bytes(path, MAX_RECORDS_BYTES), name).split("\n"), 1):
        if line.strip():
            try:
                records.append(from_json(line))
            except ValueError as error:
                raise InputError(f"{name}, line {number}: {error}") from error
            for field in required:
                if field not in records[-1]:
                    raise InputError(f'{name}, line {number}: there is no "{field}".')
    return records
