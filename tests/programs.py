"""The real programs that tests run against. A missing one skips its tests, except in CI."""

import os
import shutil
import socket
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def require(program, hint):
    found = shutil.which(program)
    if not found:
        pytest.skip(f"{program} is not installed ({hint})")
    return Path(found)


def label_studio_program():
    return require(os.environ.get("LABEL_STUDIO_BIN", ROOT / ".venv-label-studio/bin/label-studio"), "run `make test`")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=120):
    """What `check` returns, once that is truthy and it raises no AssertionError."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            result = check()
            assert result, f"still not so after {seconds} s"
            return result
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.25)
