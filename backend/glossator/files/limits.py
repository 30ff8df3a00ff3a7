"""How much a file may hold, checked before the work of reading it."""

import io
import shutil
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glossator_models.errors import InputError

MEGABYTE = 1_000_000
MAX_DOCUMENT_BYTES = 100 * MEGABYTE
MAX_RECORDS_BYTES = 1000 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_MEMBERS = 10_000
MAX_MARKUP_BYTES = 30 * MEGABYTE
MAX_CELLS = 10_000_000
MAX_COLUMNS = 256
MAX_CHILD_SECONDS = 60
MAX_CHILD_MEMORY = 1000 * MEGABYTE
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
            size = Path(path).stat().st_size
            check_size(size, limit, name)
            with Path(path).open("rb") as file:
                # A pipe has no size.
                content = file.read(-1 if size else limit + 1)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from error
    check_size(len(content), limit, name)
    return content


def unpack(content: bytes, name: str, xml_limit: int = MAX_UNPACKED_BYTES) -> io.BytesIO:
    """The zip archive that a Word or Excel file is, with no compression left in it.

    An archive can lie about its sizes. Copying in small steps stops at the declared ones, whereas the
    libraries that read these formats inflate a member whole.
    """
    unpacked = io.BytesIO()
    with (
        parsing(name),
        zipfile.ZipFile(io.BytesIO(content)) as source,
        zipfile.ZipFile(unpacked, "w") as copy,
    ):
        members = {member.filename: member for member in source.infolist()}.values()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES or len(members) > MAX_MEMBERS:
            raise InputError(
                f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB "
                f"or {MAX_MEMBERS:,} parts. Split it."
            )
        xml = sum(member.file_size for member in members if "/media/" not in member.filename)
        check_size(xml, xml_limit, f"The markup in {name}")
        for member in members:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(f"{name} is compressed in a way that Word and Excel never use.")
            with source.open(member) as packed, copy.open(member.filename, "w") as plain:
                shutil.copyfileobj(packed, plain)
    return unpacked


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """Report as damage whatever a format's library raises: on a broken file, that can be anything."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{name} is damaged, cut short or not in the format its name says ({type(error).__name__}). "
            "Open it and save it again."
        ) from error
