"""Running a format's library in a child process, where a crafted file cannot take all time and memory."""

import subprocess
import sys
from collections.abc import Callable

from glossator.files.limits import MAX_CHILD_MEMORY, MAX_CHILD_SECONDS, MEGABYTE
from glossator_models.errors import InputError

_REFUSED = 3


def read_in_child(module: str, content: bytes, name: str) -> str:
    """What `module`, which calls `answer_parent` when it is run, makes of `content`."""
    command = [sys.executable, "-P", "-m", module]
    try:
        child = subprocess.run(command, input=content, capture_output=True, timeout=MAX_CHILD_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise InputError(f"{name} takes longer than the limit of {MAX_CHILD_SECONDS} s to read.") from error
    if child.returncode == _REFUSED:
        raise InputError(f"{name} {child.stdout.decode()}")
    if child.returncode:
        raise InputError(
            f"{name} is damaged, or needs more than the limit of {MAX_CHILD_MEMORY // MEGABYTE:,} MB of memory. "
            "Open it and save it again."
        )
    return child.stdout.decode()


def answer_parent(extract: Callable[[bytes], str]) -> None:
    """The message of an `InputError` from `extract` follows the file's name."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_CHILD_MEMORY, MAX_CHILD_MEMORY))
        # A core file would hold the document.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        sys.stdout.buffer.write(extract(sys.stdin.buffer.read()).encode(errors="replace"))
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(_REFUSED)
