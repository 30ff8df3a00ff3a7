"""The text of a document, in any format that Glossator reads."""

from pathlib import Path

from glossator.files.decoding import decode
from glossator.files.formats import Format, format_of
from glossator.files.limits import MAX_DOCUMENT_BYTES, check_size, read_bytes, source_name
from glossator_models.errors import InputError


def read_text(path: Path | str) -> str:
    """The text of a file. Plain text is only decoded, so offsets into it are offsets into the file."""
    return text_from_bytes(read_bytes(path, MAX_DOCUMENT_BYTES), source_name(path))


def text_from_bytes(content: bytes, name: str) -> str:
    """As `read_text`, for an upload called `name`."""
    check_size(len(content), MAX_DOCUMENT_BYTES, name)
    match format_of(content, name):
        case Format.WORD:
            from glossator.files.word import word_text

            return word_text(content, name)
        case Format.PDF:
            from glossator.files.pdf import pdf_text

            return pdf_text(content, name)
        case Format.HTML:
            from glossator.files.html import html_text

            return html_text(content, name)
        case Format.JSON | Format.EXCEL:
            from glossator.files.records import records_from_bytes

            file = records_from_bytes(content, name, ["text"])
            if len(file.records) != 1:
                raise InputError(f"{name} holds {len(file.records):,} records, not one document.")
            return file.text(0, "text")
        case Format.TEXT | Format.CSV:
            return decode(content, name)
