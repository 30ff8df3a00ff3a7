"""Telling a file's format. Content counts for more than the name: courts publish HTML as .doc."""

import re
from enum import Enum
from pathlib import PurePath

from glossator_models.errors import InputError


class Format(Enum):
    TEXT = "text"
    HTML = "HTML"
    PDF = "PDF"
    WORD = "Word"
    EXCEL = "Excel"
    JSON = "JSON"
    CSV = "CSV"


_BY_SUFFIX = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], Format.HTML),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], Format.JSON),
    **dict.fromkeys([".csv", ".tsv"], Format.CSV),
    **dict.fromkeys([".docx", ".docm"], Format.WORD),
    **dict.fromkeys([".xlsx", ".xlsm"], Format.EXCEL),
    ".pdf": Format.PDF,
    ".txt": Format.TEXT,
}
SUFFIXES = {*_BY_SUFFIX, ".doc", ".xls", ".rtf", ".odt", ".ods", ".wps", ".zip"}
"""Of files that may hold documents, including those that only get advice."""

_HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)


def format_of(content: bytes, name: str) -> Format:
    """Raises `InputError` for a format that is known but not read."""
    suffix = PurePath(name).suffix.lower()
    if re.match(rb"\s*%PDF-\d", content[:1024]):
        return Format.PDF
    if content.startswith(b"PK\x03\x04"):
        return _office_format(content, name, suffix)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{name} is in Word's or Excel's old format (.doc, .xls), or has a password. "
            "Save it as .docx or .xlsx, without a password."
        )
    if content.startswith(b"{\\rtf"):
        raise InputError(f"{name} is Rich Text (.rtf). Save it as .docx.")
    if suffix != ".txt" and _HTML_START.match(content[:1024]):
        return Format.HTML
    return _BY_SUFFIX.get(suffix, Format.TEXT)


def _office_format(content: bytes, name: str, suffix: str) -> Format:
    # A zip archive holds its members' names uncompressed.
    if _BY_SUFFIX.get(suffix) in (Format.WORD, Format.EXCEL):
        return _BY_SUFFIX[suffix]
    if b"word/document" in content:
        return Format.WORD
    if b"xl/workbook.xml" in content:
        return Format.EXCEL
    raise InputError(f"{name} is an archive or an OpenDocument file. Unpack it, or save it as .docx or .xlsx.")
