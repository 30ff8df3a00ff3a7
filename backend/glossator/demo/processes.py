"""Starting and stopping a local Label Studio and a local Glossator server."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from glossator_models.errors import GlossatorError

HOST = "127.0.0.1"
_START_SECONDS = 600
_FOREIGN_SETTINGS = (
    "LABEL_STUDIO_",
    "BASIC_AUTH_",
    "GLOSSATOR_",
    "REDIS_",
    "DATABASE_",
    "POSTGRE_",
    "DJANGO_",
)


@dataclass(frozen=True)
class Login:
    email: str
    password: str = field(repr=False)
    token: str = field(repr=False)


@contextmanager
def running(
    command: Sequence[str | Path], settings: Mapping[str, str], log: Path, port: int | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """A process, once `/health` answers on `port`. It sees no setting of a real installation but `settings`."""
    if port is not None:
        _require_free(port)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN_SETTINGS)}
    with log.open("ab") as output:
        process = subprocess.Popen(
            command,
            env={**inherited, **settings},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        if port is not None:
            _await_health(process, port, log)
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(15)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise GlossatorError(f"Port {port} is in use. Choose others with --port and --studio-port.") from error


def _await_health(process: subprocess.Popen[bytes], port: int, log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(trust_env=False, verify=False) as client:
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.HTTPError):
                if client.get(f"http://{HOST}:{port}/health").is_success:
                    return
            time.sleep(0.2)
    raise GlossatorError(f"The server on port {port} did not start. See {log}.")


def label_studio(
    program: Path, folder: Path, port: int, login: Login, settings: Mapping[str, str] | None = None
) -> AbstractContextManager[subprocess.Popen[bytes]]:
    """On loopback, closed to sign-ups, allowed to call a local backend, and calling nothing else."""
    folder.mkdir(parents=True, exist_ok=True)
    command = [program, "start", "--no-browser", "--internal-host", HOST, "--port", str(port)]
    defaults = {
        "LABEL_STUDIO_BASE_DATA_DIR": str(folder),
        "LABEL_STUDIO_USERNAME": login.email,
        "LABEL_STUDIO_PASSWORD": login.password,
        "LABEL_STUDIO_USER_TOKEN": login.token,
        "DISABLE_SIGNUP_WITHOUT_LINK": "true",
        "ML_BLOCK_LOCAL_IP": "false",
        "SSRF_PROTECTION_ENABLED": "false",
        "COLLECT_ANALYTICS": "false",
        "LATEST_VERSION_CHECK": "false",
        "SENTRY_DSN": "",
        "FRONTEND_SENTRY_DSN": "",
    }
    arguments = [*map(str, command), "--enable-legacy-api-token"]
    return running(arguments, {**defaults, **(settings or {})}, folder / "label-studio.log", port)


def glossator_server(
    data_dir: Path, port: int, settings: Mapping[str, str]
) -> AbstractContextManager[subprocess.Popen[bytes]]:
    command = [sys.executable, "-m", "glossator", "serve", "--port", str(port), "--data-dir", str(data_dir)]
    return running(command, settings, data_dir / "glossator.log", port)
