"""One child process per lane, started when the lane first has work, and ending with its parent."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from glossator.jobs.kinds import Lane

_RESTART_SECONDS = 2


class ChildProcesses:
    """Each child takes jobs straight from the store or, with `on_rq`, is an RQ worker."""

    def __init__(self, data_dir: Path, on_rq: bool = False) -> None:
        self._arguments = [str(data_dir), "rq" if on_rq else "store"]
        self._children: dict[Lane, tuple[subprocess.Popen[bytes], float]] = {}

    def wake(self, lane: Lane, jobs: int) -> None:
        child, started = self._children.get(lane, (None, 0.0))
        if child is None or (child.poll() is not None and time.monotonic() > started + _RESTART_SECONDS):
            command = [sys.executable, "-m", "glossator.jobs.lane", lane.value, *self._arguments]
            # In a process group of its own, Ctrl-C reaches only the parent, which then closes the pipe.
            child = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, process_group=0)
            self._children[lane] = (child, time.monotonic())
        assert child.stdin
        with suppress(BrokenPipeError):
            child.stdin.write(b".")

    def close(self) -> None:
        for child, _ in self._children.values():
            assert child.stdin
            child.stdin.close()
        for child, _ in self._children.values():
            try:
                child.wait(5)
            except subprocess.TimeoutExpired:
                child.kill()


def follow_parent() -> threading.Event:
    """In a child: an event set at each wake-up. The process ends as soon as its parent does, however that ends."""
    woken = threading.Event()

    def listen() -> None:
        while os.read(0, 4096):
            woken.set()
        # Every job is safe to stop at any point, and its lease then runs out.
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    return woken
