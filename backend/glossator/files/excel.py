"""Records from an Excel workbook."""

import re
import warnings
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from itertools import chain, islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from glossator.files.fields import RecordFile, listed
from glossator.files.limits import MAX_CELLS, parsing, unpack
from glossator.files.tables import HEADER_WITHIN, Row, filled, find_header, missing_header, table_records
from glossator_models.errors import InputError

_LAST_ROW = 1_048_576


def excel_records(
    content: bytes, name: str, required: Sequence[str], known: Sequence[str], columns: Sequence[str] = ()
) -> RecordFile:
    """The one visible sheet that has the required columns. A formula gives the value that Excel saved."""
    with parsing(name), warnings.catch_warnings(action="ignore"):
        book = load_workbook(unpack(content, name), read_only=True, data_only=True, keep_links=False)
        tables, tops = {}, []
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                rows = filled(_rows(sheet, name))
                top = list(islice(rows, HEADER_WITHIN))
                tops += top
                if header := (0, columns) if columns and top else find_header(top, required):
                    tables[sheet.title] = header, chain(top, rows)
        if not tables:
            raise missing_header(name, "row", tops, required)
        if len(tables) > 1:
            raise InputError(
                f"{name} has such a table on several sheets: {listed(list(tables))}. "
                "Hide all but one, or save each as a file."
            )
        return table_records(name, "row", *tables.popitem()[1], known)


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    # Other programs than Excel record wrong dimensions, which would cut the table short.
    sheet.reset_dimensions()
    cells = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells += len(row) + 1
        if cells > MAX_CELLS or number > _LAST_ROW:
            raise InputError(f"{name} has more than the limit of {MAX_CELLS:,} cells or {_LAST_ROW:,} rows on a sheet.")
        yield number, ["" if cell.value is None else _shown(cell) for cell in row]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and value == int(value):
        # A case number such as 007 is often the number 7 in the format 000.
        return str(int(value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0)
    return str(value)
