"""Records from JSON Lines or JSON."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic_core import from_json

from glossator.files.fields import Record, RecordFile, field_name
from glossator_models.errors import InputError

_PLACE = re.compile(r"(.*) at line (\d+) column (\d+)")


def json_records(text: str, name: str, required: Sequence[str], known: Sequence[str]) -> RecordFile:
    """A record per line, a list of records, one record, or an object that holds the list or maps ids to them.

    The fields in `known` are found however they are spelt. Others keep their names.
    """
    lines = text.split("\n" if "\n" in text else "\r")
    numbers = [number for number, line in enumerate(lines, 1) if line and not line.isspace()]
    if len(numbers) == 1 or (numbers and _is_one_value(lines[numbers[0] - 1], lines[numbers[1] - 1])):
        values = _unwrap(parse_json(text, name), required)
        file = RecordFile(name, values, range(1, len(values) + 1), "record")
    else:
        file = RecordFile(name, [parse_json(lines[number - 1], name, number) for number in numbers], numbers)
    wanted = {field_name(field): field for field in known}
    renamings: dict[tuple[str, ...], dict[str, str]] = {}
    for index, record in enumerate(file.records):
        if not isinstance(record, dict):
            raise file.error(index, 'this must be an object, such as {"text": "..."}.')
        keys = tuple(record)
        if keys not in renamings:
            renamings[keys] = _renaming(record, wanted)
        if renaming := renamings[keys]:
            file.records[index] = {renaming.get(key, key): value for key, value in record.items()}
    return file


def parse_json(text: str, name: str, first_line: int = 1) -> Any:
    try:
        # Files joined end to end have a byte order mark at each joint.
        return from_json(text.removeprefix("\ufeff"), cache_strings="keys")
    except ValueError as error:
        cause, line, column = found.groups() if (found := _PLACE.match(str(error))) else (error, 1, 1)
        if cause == "recursion limit exceeded":
            cause = "it nests deeper than the limit of 200"
        raise InputError(
            f"{name}, line {first_line + int(line) - 1}, column {column}: this is not valid JSON ({cause})."
        ) from error


def _is_one_value(first: str, second: str) -> bool:
    """Whether a text that starts with these lines is JSON laid out over many, rather than JSON Lines."""
    if first.lstrip().startswith("["):
        return True
    return first.lstrip().startswith("{") and not (first.rstrip().endswith("}") or second.startswith("{"))


def _unwrap(value: Any, required: Sequence[str]) -> list[Any]:
    if isinstance(value, list):
        return value
    if isinstance(value, dict) and value and not _holds(value, required):
        if all(_holds(member, required) for member in value.values()):
            return [{"id": key, **member} for key, member in value.items()]
        lists = [item for item in value.values() if isinstance(item, list) and item and _holds(item[0], required)]
        if len(lists) == 1:
            return lists[0]
    return [value]


def _holds(value: Any, fields: Sequence[str]) -> bool:
    return isinstance(value, dict) and set(map(field_name, fields)) <= set(map(field_name, value))


def _renaming(record: Record, wanted: dict[str, str]) -> dict[str, str]:
    absent = {name: field for name, field in wanted.items() if field not in record}
    return {key: absent.pop(field_name(key)) for key in record if field_name(key) in absent}
