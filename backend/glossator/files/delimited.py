"""Records from CSV, with commas, semicolons, tabs or bars."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from glossator.files.fields import RecordFile
from glossator.files.limits import MAX_RECORDS_BYTES
from glossator.files.tables import HEADER_WITHIN, Row, filled, find_header, missing_header, table_records
from glossator_models.errors import InputError

DELIMITERS = ",;\t|"
_TOP_LENGTH = 100_000


def delimited_records(
    text: str, name: str, required: Sequence[str], known: Sequence[str], columns: Sequence[str] = ()
) -> RecordFile:
    """The separator is the one under which a header with the required columns appears.

    `columns` stands in for the header of a file that has none.
    """
    csv.field_size_limit(MAX_RECORDS_BYTES)
    tops = {delimiter: _top(text, delimiter) for delimiter in DELIMITERS}
    if columns:
        # Prose is full of commas and has no tabs, so a tie goes to the rarer separator.
        delimiter = max("\t|;,", key=lambda mark: sum(len(cells) == len(columns) for _, cells in tops[mark]))
        return table_records(name, "line", (0, columns), _body(text, name, delimiter, (0, columns)), known)
    headers = {mark: header for mark, top in tops.items() if (header := find_header(top, required))}
    if not headers:
        raise missing_header(name, "line", [row for top in tops.values() for row in top], required)
    delimiter = max(headers, key=lambda mark: len(headers[mark][1]))
    return table_records(name, "line", headers[delimiter], _body(text, name, delimiter, headers[delimiter]), known)


def _top(text: str, delimiter: str) -> list[Row]:
    """The first rows, each line read alone so that a stray quote in a title hides nothing."""
    lines = enumerate(io.StringIO(text[:_TOP_LENGTH], newline=""), 1)
    rows = ((number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))) for number, line in lines)
    return list(islice(filled(rows), HEADER_WITHIN))


def _body(text: str, name: str, delimiter: str, header: Row) -> list[Row] | Iterator[Row]:
    lines = list(io.StringIO(text, newline=""))
    # Space after a separator is layout if the header has it too. Otherwise it is text, and offsets count it.
    spaced = header[0] > 0 and f"{delimiter} " in lines[header[0] - 1]
    quoted = _rows(lines[header[0] :], name, header[0], delimiter, spaced)
    if delimiter != "\t":
        return quoted
    # Spreadsheets quote tab-separated values. Programs often do not, and then a quotation mark is just text.
    below = enumerate(lines[header[0] :], header[0] + 1)
    plain: list[Row] = [(number, line.rstrip("\r\n").split("\t")) for number, line in below]
    if any(len(cells) != len(header[1]) for _, cells in filled(plain)):
        return quoted
    with suppress(InputError):
        if len(rows := list(quoted)) == len(plain):
            return rows
    return plain


def _rows(lines: list[str], name: str, above: int, delimiter: str, spaced: bool) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    number = above + 1
    try:
        for cells in reader:
            yield number, cells
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {number}: a quoted value is not closed properly. "
            'Inside quotes, write a quotation mark twice ("").'
        ) from error
