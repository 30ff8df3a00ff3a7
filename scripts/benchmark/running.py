"""A real `glossator serve` with its job processes, and what they use of the machine."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from sqlalchemy import select

from glossator.service import Service
from glossator.settings import Settings
from glossator.store.tables import Job

_OWN_SETTINGS = ("DATABASE_URL", "REDIS_URL", "LABEL_STUDIO_", "BASIC_AUTH_", "GLOSSATOR_")
"""A benchmark must never reach the store or the Label Studio of a real installation."""

_GLOSSATOR = (sys.executable, "-m", "glossator")
_SOON_SECONDS = 10


def _environment(data_dir: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_OWN_SETTINGS)}
    return {**kept, "GLOSSATOR_DATA_DIR": str(data_dir)}


def run_command(data_dir: Path, *arguments: object) -> float:
    """The seconds that `glossator` takes with these arguments."""
    command, began = [*_GLOSSATOR, *map(str, arguments)], time.perf_counter()
    ended = subprocess.run(command, env=_environment(data_dir), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if ended.returncode:
        raise RuntimeError(f"`glossator {arguments[0]}` failed: {ended.stderr.decode()[-500:]}")
    return time.perf_counter() - began


class Server:
    def __init__(self, process: subprocess.Popen[bytes], service: Service, port: int) -> None:
        self._process = process
        self.began = time.monotonic()
        self.service = service
        self.url = f"http://127.0.0.1:{port}"
        headers = {"Authorization": service.settings.authorization}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=600, trust_env=False)

    def _processes(self) -> list[psutil.Process]:
        own = psutil.Process(self._process.pid)
        return [own, *own.children(recursive=True)]

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in self._processes())

    def megabytes(self) -> float:
        """Proportional set size, which counts a page that processes share once. Outside Linux, resident size."""
        infos = [process.memory_full_info() for process in self._processes()]
        return sum(getattr(info, "pss", info.rss) for info in infos) / 1e6

    def busy(self, *kinds: str) -> bool:
        """Whether a job of these kinds is running or about to. One that rests between runs is told to go on."""
        with self.service.store.session() as session:
            jobs = session.scalars(select(Job).where(Job.kind.in_(kinds))).all()
            for job in jobs:
                if job.due_at and job.not_before > time.time():
                    job.not_before = 0
        if failed := next((job for job in jobs if job.error), None):
            raise RuntimeError(f"The {failed.kind} job failed: {failed.error}")
        return any(job.lease_until or (job.due_at or float("inf")) < time.time() + _SOON_SECONDS for job in jobs)

    def wait(self, done: Callable[[], bool], pause: float = 0.05) -> None:
        while not done():
            if self._process.poll() is not None:
                raise RuntimeError(f"The server stopped. See {self.service.settings.data_dir / 'server.log'}.")
            time.sleep(pause)

    def settle(self) -> None:
        self.wait(lambda: not self.busy("index", "compact", "learn", "review"))

    def is_up(self) -> bool:
        with suppress(httpx.TransportError):
            return self.http.get("/health").is_success
        return False


@contextmanager
def serving(data_dir: Path, settings: Mapping[str, str] | None = None) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    service = Service(Settings.load(data_dir, settings or {}))
    command = [*_GLOSSATOR, "serve", "--port", str(port)]
    with (data_dir / "server.log").open("a") as log:
        process = subprocess.Popen(command, env={**_environment(data_dir), **(settings or {})}, stdout=log, stderr=log)
    server = Server(process, service, port)
    try:
        server.wait(server.is_up, 0.02)
        yield server
    finally:
        server.http.close()
        process.terminate()
        process.wait()
        service.store.close()
