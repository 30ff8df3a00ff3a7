"""Reading the cases and the drafts of draft revision."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Json, NonNegativeInt, ValidationError

from glossator.files.records import read_records
from glossator_models.documents import Span
from glossator_models.errors import InputError
from glossator_models.revision.cases import Case

# A spreadsheet has an empty cell where JSON leaves a field out.
_BLANK_IS_NONE = BeforeValidator(lambda value: None if value == "" else value)
_Offsets = tuple[NonNegativeInt, NonNegativeInt]


@dataclass(frozen=True)
class Draft:
    """A draft to revise. `id` keeps the type that it had in the file, so that output joins to input."""

    id: str | int
    facts: str
    draft: str
    position: int | None


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: int | str
    facts: str


class _CaseRecord(_Record):
    view: str
    masked: Annotated[_Offsets | Json[_Offsets] | None, _BLANK_IS_NONE] = None


class _DraftRecord(_Record):
    draft: str
    position: Annotated[NonNegativeInt | None, _BLANK_IS_NONE] = None


_R = TypeVar("_R", bound=_Record)


def read_cases(path: Path) -> list[Case]:
    """The records `id`, `facts`, `view` and, optionally, `masked`."""
    cases = []
    for where, record in _read(path, _CaseRecord, "view"):
        masked = Span(*record.masked) if record.masked else None
        if masked and (masked.end > len(record.view) or not record.view[masked.start : masked.end].strip()):
            raise InputError(
                f"{where}: `masked` is {list(masked)}, which marks no text in a view of "
                f"{len(record.view)} characters. Correct it, or leave it out to have it chosen."
            )
        cases.append(Case(str(record.id), record.facts, record.view, masked))
    return cases


def read_drafts(path: Path) -> list[Draft]:
    """The records `id`, `facts`, `draft` and, optionally, `position`."""
    return [
        Draft(row.id, row.facts, row.draft, row.position) for _, row in _read(path, _DraftRecord, "draft")
    ]


def _read(path: Path, shape: type[_R], text: str) -> list[tuple[str, _R]]:
    records: list[dict[str, Any]] = read_records(path, ("id", "facts", text))
    parsed = []
    for number, record in enumerate(records, 1):
        where = f"{path}, record {number} (id {record['id']})"
        try:
            parsed.append((where, shape.model_validate(record)))
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"{where}: `{fault['loc'][0]}` is not usable. {fault['msg']}.") from None
    return parsed
