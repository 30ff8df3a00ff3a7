"""Bytes to text, whatever the encoding."""

import chardet

from glossator_models.errors import InputError


def decode(content: bytes, name: str) -> str:
    """The text, without a byte order mark and with its line endings kept."""
    encoding = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not text. Save it as UTF-8 text, Word or PDF.")
    return content.decode(encoding)
