"""The real programs that tests run against. A missing one skips its tests, except in CI."""

import os
import shutil
import socket
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from redis import Redis, RedisError

from glossator.demo.processes import running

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


@contextmanager
def redis_server(port, folder):
    command = [require("redis-server", "apt install redis-server"), "--bind", "127.0.0.1", "--port", str(port)]

    def answers():
        with suppress(RedisError):
            return Redis(port=port).ping()

    with running([*command, "--save", "", "--dir", folder], {}, folder / "redis.log"):
        eventually(answers)
        yield
