"""Records from the rows of a table, wherever its header is."""

from collections.abc import Iterable, Iterator, Sequence

from glossator.files.fields import RecordFile, field_name, listed
from glossator.files.limits import MAX_COLUMNS
from glossator_models.errors import InputError

HEADER_WITHIN = 30
_FAILED_FORMULA = {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"}

Row = tuple[int, Sequence[str]]
"""A row's number in the file, and its cells."""


class MissingColumnError(InputError):
    """No row near the top of a table names the columns that are needed."""


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(cell.strip() for cell in row[1]))


def find_header(top: Sequence[Row], required: Sequence[str]) -> Row | None:
    """The row that names every required column. A title may happen to as well, so the widest is taken."""
    wanted = set(map(field_name, required))
    headers = [row for row in top if wanted <= set(map(field_name, row[1]))]
    return max(headers, key=lambda row: sum(map(bool, row[1])), default=None)


def missing_header(name: str, unit: str, top: Sequence[Row], required: Sequence[str]) -> InputError:
    """Names the row that comes closest to being the header."""
    if not top:
        return InputError(f"{name} is empty.")

    def absent(row: Row) -> list[str]:
        return [field for field in required if field_name(field) not in map(field_name, row[1])]

    closest = min(top, key=lambda row: (len(absent(row)), sum(map(bool, row[1])) < 2))
    return MissingColumnError(
        f"{name}, {unit} {closest[0]}: the header has no column {listed(absent(closest))}, "
        f"only {listed([cell for cell in closest[1] if cell])}."
    )


def table_records(name: str, unit: str, header: Row, rows: Iterable[Row], known: Sequence[str]) -> RecordFile:
    """The rows below `header`. Every value is text, or None for an empty cell."""
    spelling = {field_name(field): field for field in known}
    names = [spelling.get(field_name(cell), field_name(cell)) for cell in header[1]]
    if twice := [field for field in known if names.count(field) > 1]:
        raise InputError(f"{name}, {unit} {header[0]}: two columns are called {listed(twice[:1])}. Rename one.")
    columns = [(column, field) for column, field in enumerate(names) if field]
    width = columns[-1][0] + 1
    if width > MAX_COLUMNS:
        raise InputError(f"{name}, {unit} {header[0]}: there are more than the limit of {MAX_COLUMNS} columns.")
    records, numbers = [], []
    for number, cells in filled(rows):
        # Tables joined end to end repeat their header.
        if number <= header[0] or cells == header[1]:
            continue
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"{name}, {unit} {number}: there are more values than the header has columns. "
                "Name every column, and put quotes around a value that holds the separator."
            )
        padded = [*cells, *[""] * (width - len(cells))]
        records.append({field: padded[column] or None for column, field in columns})
        numbers.append(number)
        for field in known:
            if (value := records[-1].get(field)) in _FAILED_FORMULA:
                raise InputError(
                    f'{name}, {unit} {number}: "{field}" is {value}, which a spreadsheet shows for a formula that '
                    "failed. Correct the cell."
                )
    return RecordFile(name, records, numbers, unit)
