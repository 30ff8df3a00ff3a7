"""The text of a document, in any format that Glossator reads."""

from pathlib import Path

from glossator.files.decoding import decode
from glossator.files.limits import MAX_DOCUMENT_BYTES, check_size, read_bytes, source_name


def read_text(path: Path | str) -> str:
    """The text of a file. Plain text is only decoded, so offsets into it are offsets into the file."""
    return text_from_bytes(read_bytes(path, MAX_DOCUMENT_BYTES), source_name(path))


def text_from_bytes(content: bytes, name: str) -> str:
    """As `read_text`, for an upload called `name`."""
    check_size(len(content), MAX_DOCUMENT_BYTES, name)
    return decode(content, name)
