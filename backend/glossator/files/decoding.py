"""Bytes to text, whatever the encoding."""

import chardet

from glossator_models.errors import InputError

# What Windows, macOS and spreadsheets write. With all of its encodings to choose from, chardet takes a short
# Western text for a DOS or Mac one, and ASCII such as "+AGE-" for UTF-7.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "gb18030", "big5hkscs", "cp932", "cp949"),
)


def decode(content: bytes, name: str) -> str:
    """The text, without a byte order mark and with its line endings kept."""
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise InputError(f"{name} is not text. If it is a document, save it as UTF-8 text, Word or PDF.")
    try:
        return content.decode(found["encoding"])
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: this is not {found['encoding']} like the rest. Save it as UTF-8."
        ) from error
