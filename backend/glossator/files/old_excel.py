"""The cells of an Excel 97-2003 workbook. xlrd runs in a child process: a crafted file can make it loop."""

import json
import sys
from typing import Any

from glossator.files.cells import shown
from glossator.files.formats import HAS_PASSWORD
from glossator.files.isolation import answer_parent, read_in_child
from glossator_models.errors import InputError


def old_sheets(content: bytes, name: str) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet."""
    sheets: dict[str, list[list[str]]] = json.loads(read_in_child(__name__, content, name))
    return sheets


def _extract(content: bytes) -> str:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=content, logfile=sys.stderr, formatting_info=True, ragged_rows=True)
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise InputError(HAS_PASSWORD) from error
        raise

    def text(cell: Any) -> str:
        value = cell.value
        match cell.ctype:
            case xlrd.XL_CELL_DATE:
                moment = xlrd.xldate_as_datetime(value, book.datemode)
                value = moment.time() if 0 <= value < 1 else moment
            case xlrd.XL_CELL_BOOLEAN:
                value = bool(value)
            case xlrd.XL_CELL_ERROR:
                value = xlrd.error_text_from_code[value]
        return shown(value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "")

    visible = (sheet for sheet in book.sheets() if not sheet.visibility)
    sheets = {sheet.name: [list(map(text, row)) for row in sheet.get_rows()] for sheet in visible}
    return json.dumps(sheets, ensure_ascii=False)


if __name__ == "__main__":
    answer_parent(_extract)
