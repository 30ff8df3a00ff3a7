"""Records from an Excel workbook."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from glossator.files.cells import shown
from glossator.files.fields import RecordFile, listed
from glossator.files.formats import COMPOUND_FILE
from glossator.files.limits import MAX_CELLS, parsing, unpack
from glossator.files.old_excel import old_sheets
from glossator.files.tables import HEADER_WITHIN, Row, filled, find_header, missing_header, table_records
from glossator_models.errors import InputError

_LAST_ROW = 1_048_576


def excel_records(
    content: bytes, name: str, required: Sequence[str], known: Sequence[str], columns: Sequence[str] = ()
) -> RecordFile:
    """The one visible sheet that has the required columns. A formula gives the value that Excel saved."""
    with parsing(name), warnings.catch_warnings(action="ignore"):
        tables, tops = {}, []
        for title, sheet in _sheets(content, name):
            rows = filled(_numbered(sheet, name))
            top = list(islice(rows, HEADER_WITHIN))
            tops += top
            if header := (0, columns) if columns and top else find_header(top, required):
                tables[title] = header, chain(top, rows)
        if not tables:
            raise missing_header(name, "row", tops, required)
        if len(tables) > 1:
            raise InputError(
                f"{name} has such a table on several sheets: {listed(list(tables))}. "
                "Hide all but one, or save each as a file."
            )
        return table_records(name, "row", *tables.popitem()[1], known)


def _sheets(content: bytes, name: str) -> Iterator[tuple[str, Iterable[list[str]]]]:
    if content.startswith(COMPOUND_FILE):
        yield from old_sheets(content, name).items()
        return
    for sheet in load_workbook(unpack(content, name), read_only=True, data_only=True, keep_links=False).worksheets:
        if sheet.sheet_state == "visible":
            # Other programs than Excel record wrong dimensions, which would cut the table short.
            sheet.reset_dimensions()
            yield sheet.title, (list(map(_text, row)) for row in sheet.iter_rows())


def _text(cell: Any) -> str:
    if isinstance(cell.value, str):
        return str(unescape(cell.value))
    return "" if cell.value is None else shown(cell.value, cell.number_format)


def _numbered(rows: Iterable[list[str]], name: str) -> Iterator[Row]:
    cells = 0
    for number, row in enumerate(rows, 1):
        cells += len(row) + 1
        if cells > MAX_CELLS or number > _LAST_ROW:
            raise InputError(f"{name} has more than the limit of {MAX_CELLS:,} cells or {_LAST_ROW:,} rows on a sheet.")
        yield number, row
