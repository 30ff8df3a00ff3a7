"""How much a file may hold, checked before the work of reading it."""

import io
import sys
import zipfile
from pathlib import Path

from glossator_models.errors import InputError

MEGABYTE = 1_000_000
MAX_DOCUMENT_BYTES = 100 * MEGABYTE
MAX_RECORDS_BYTES = 1000 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
STANDARD_INPUT = "-"


def source_name(path: Path | str) -> str:
    """What messages call the file."""
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def check_size(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise InputError(f"{name} is larger than the limit of {limit // MEGABYTE:,} MB. Split it.")


def read_bytes(path: Path | str, limit: int) -> bytes:
    """The content of a file, a pipe or, for "-", standard input."""
    name = source_name(path)
    try:
        if str(path) == STANDARD_INPUT:
            content = sys.stdin.buffer.read(limit + 1)
        else:
            check_size(Path(path).stat().st_size, limit, name)
            with Path(path).open("rb") as file:
                content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from error
    check_size(len(content), limit, name)
    return content


def open_archive(content: bytes, name: str) -> zipfile.ZipFile:
    """The zip archive that a Word or Excel file is, unless it would unpack to too much."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except zipfile.BadZipFile as error:
        raise InputError(f"{name} is damaged or cut short. Save or copy it again.") from error
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB.")
    return archive
