"""Reading the cases and the drafts of draft revision."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Json, NonNegativeInt, ValidationError

from glossator.files.fields import RecordFile, is_blank
from glossator.files.records import read_record_file
from glossator_models.documents import Span
from glossator_models.errors import InputError
from glossator_models.revision.cases import Case, check_draft

# A spreadsheet has an empty cell where JSON leaves a field out.
_BLANK_IS_NONE = BeforeValidator(lambda value: None if is_blank(value) or value == "" else value)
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


def read_case_file(path: Path) -> RecordFile:
    return read_record_file(path, ("id", "facts", "view"), ("masked",))


def read_cases(path: Path) -> list[Case]:
    """The records `id`, `facts`, `view` and, optionally, `masked`."""
    return cases_in(read_case_file(path))


def cases_in(file: RecordFile) -> list[Case]:
    cases = []
    for index, record in enumerate(_parsed(file, _CaseRecord)):
        masked = Span(*record.masked) if record.masked else None
        if masked and (masked.end > len(record.view) or not record.view[masked.start : masked.end].strip()):
            raise file.error(
                index,
                f'"masked" is {list(masked)}, which marks no text in a view of {len(record.view)} characters. '
                "Correct it, or leave it out to have it chosen.",
            )
        cases.append(Case(str(record.id), record.facts, record.view, masked))
    return cases


def read_drafts(path: Path) -> list[Draft]:
    """The records `id`, `facts`, `draft` and, optionally, `position`. All are checked before any is revised."""
    file = read_record_file(path, ("id", "facts", "draft"), ("position",))
    drafts = [Draft(row.id, row.facts, row.draft, row.position) for row in _parsed(file, _DraftRecord)]
    for index, row in enumerate(drafts):
        try:
            check_draft(row.facts, row.draft, row.position)
        except InputError as error:
            raise file.error(index, str(error)) from None
    return drafts


def _parsed(file: RecordFile, shape: type[_R]) -> Iterator[_R]:
    for index, record in enumerate(file.records):
        try:
            yield shape.model_validate(record)
        except ValidationError as error:
            fault = error.errors()[0]
            field = str(fault["loc"][0])
            raise file.error(index, f'"{field}" is not usable as {record[field]!r:.40}. {fault["msg"]}.') from None
