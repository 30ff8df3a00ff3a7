"""Records with their places in a file, and fields by name however it is spelt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from glossator_models.errors import InputError
from glossator_models.wording import folded

Record = dict[str, Any]


def field_name(spelt: str) -> str:
    """The one name for "Full Text", " full-text" and "FULL_TEXT"."""
    return "_".join(re.findall(r"[^\s_\-\ufeff\u200b]+", folded(spelt)))


@dataclass(frozen=True)
class RecordFile:
    """`records[i]` is at `unit` number `numbers[i]` of the file: "line 7", say."""

    name: str
    records: list[Record]
    numbers: Sequence[int]
    unit: str = "line"

    def place(self, index: int) -> str:
        return f"{self.name}, {self.unit} {self.numbers[index]}"

    def error(self, index: int, cause: str) -> InputError:
        return InputError(f"{self.place(index)}: {cause}")

    def require(self, index: int, field: str) -> Any:
        record = self.records[index]
        if field not in record:
            raise self.error(index, f'there is no "{field}", only {listed(list(record))}.')
        if is_blank(record[field]):
            raise self.error(index, f'"{field}" is empty.')
        return record[field]

    def text(self, index: int, field: str) -> str:
        """A field that must be there, as text. A number will do."""
        value = self.require(index, field)
        if isinstance(value, list | dict):
            raise self.error(index, f'"{field}" must be text, not a list or an object.')
        return str(value)


def is_blank(value: Any) -> bool:
    # Python writes a data frame's missing values as NaN.
    return value is None or value != value


def listed(names: Sequence[str]) -> str:
    """Names for a message, cut short since a file without a header has its text in their place."""
    shown = [f'"{name[:30]}"' for name in names[:12]]
    return ", ".join(shown) + (" and more" if len(names) > len(shown) else "") or "nothing"
