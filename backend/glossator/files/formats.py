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
    # Databases export tab-separated text under this suffix. A real workbook is known by its content.
    ".xls": Format.CSV,
    **dict.fromkeys([".docx", ".docm"], Format.WORD),
    **dict.fromkeys([".xlsx", ".xlsm"], Format.EXCEL),
    ".pdf": Format.PDF,
    ".txt": Format.TEXT,
}
SUFFIXES = {*_BY_SUFFIX, ".doc", ".xlsb", ".rtf", ".odt", ".ods", ".wps", ".zip"}
"""Of files that may hold documents, including those that only get advice."""

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""How Office 97-2003 files start, and later ones that have a password."""

HAS_PASSWORD = "has a password. Save a copy without one."
_CONVERT = "Save it as .{0}, or convert many at once with LibreOffice: soffice --convert-to {0} FILES"
_MARKUP_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<[?a-z!]|MIME-Version:)", re.IGNORECASE)
_HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)


def format_of(content: bytes, name: str) -> Format:
    """Raises `InputError` for a format that is known but not read."""
    suffix = PurePath(name).suffix.lower()
    if re.match(rb"\s*%PDF-\d", content[:1024]):
        return Format.PDF
    if content.startswith(b"PK\x03\x04"):
        return _office_format(content, name, suffix)
    if content.startswith(COMPOUND_FILE):
        return _old_office_format(content, name, suffix)
    if content.startswith(b"{\\rtf"):
        raise InputError(f"{name} is Rich Text (.rtf). {_CONVERT.format('docx')}")
    if suffix not in (".txt", ".xls") and _HTML_START.match(content[:1024]):
        return Format.HTML
    if suffix in (".doc", ".xls") and _MARKUP_START.match(content[:1024]):
        raise InputError(f"{name} is a web page or XML under Office's suffix. {_CONVERT.format(suffix[1:] + 'x')}")
    return _BY_SUFFIX.get(suffix, Format.TEXT)


def _office_format(content: bytes, name: str, suffix: str) -> Format:
    # A zip archive holds its members' names uncompressed.
    if _BY_SUFFIX.get(suffix) in (Format.WORD, Format.EXCEL):
        return _BY_SUFFIX[suffix]
    if b"word/document" in content:
        return Format.WORD
    if b"xl/workbook.xml" in content:
        return Format.EXCEL
    if b"xl/workbook.bin" in content:
        raise InputError(f"{name} is a binary Excel workbook (.xlsb). {_CONVERT.format('xlsx')}")
    if suffix in (".odt", ".ods"):
        raise InputError(f"{name} is an OpenDocument file. {_CONVERT.format('docx' if suffix == '.odt' else 'xlsx')}")
    raise InputError(f"{name} is an archive. Unpack it.")


def _old_office_format(content: bytes, name: str, suffix: str) -> Format:
    def has(stream: str) -> bool:
        return stream.encode("utf-16-le") in content

    if has("EncryptedPackage"):
        raise InputError(f"{name} {HAS_PASSWORD}")
    # Either kind of file can embed the other.
    if suffix == ".xls" or (has("Workbook") and not has("WordDocument")):
        return Format.EXCEL
    raise InputError(f"{name} is in Word's old format (.doc). {_CONVERT.format('docx')}")
