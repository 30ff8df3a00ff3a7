"""Settings, read once from the environment and the data folder and then passed in."""

import json
import os
import secrets
import tempfile
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from glossator_models.errors import InputError

DEFAULT_PORT = 9090
SECRETS_FILE = "secrets.json"
ACCESS_FILE = "label-studio.json"


@dataclass(frozen=True)
class StudioAccess:
    """Where Label Studio is, and a token of either kind for it."""

    url: str
    token: str = field(repr=False)


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    database_url: str = field(repr=False)
    redis_url: str | None = field(repr=False)
    username: str
    password: str = field(repr=False)
    secret_key: str = field(repr=False)
    studio_url: str | None
    studio_token: str | None = field(repr=False)
    studio_public_url: str | None
    sync_seconds: float

    @classmethod
    def load(cls, data_dir: Path, environ: Mapping[str, str] = os.environ) -> "Settings":
        """Create the data folder and its generated secrets if need be."""
        data_dir = data_dir.expanduser().resolve()
        try:
            data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            generated = keep_secrets(data_dir / SECRETS_FILE, "password", "secret_key")
        except OSError as error:
            raise InputError(f"Cannot use {data_dir} as the data folder: {error.strerror}.") from error
        interval = environ.get("GLOSSATOR_SYNC_SECONDS") or "60"
        if not interval.isdecimal() or int(interval) == 0:
            raise InputError(f"GLOSSATOR_SYNC_SECONDS is {interval!r}; give a whole number above 0.")
        for name in ("BASIC_AUTH_USER", "BASIC_AUTH_PASS"):
            if not environ.get(name, "").isascii():
                raise InputError(f"{name} must be ASCII: Label Studio cannot send other characters as they are.")
        return cls(
            data_dir=data_dir,
            database_url=environ.get("DATABASE_URL") or f"sqlite:///{data_dir / 'store.sqlite3'}",
            redis_url=environ.get("REDIS_URL") or None,
            username=environ.get("BASIC_AUTH_USER") or "glossator",
            password=environ.get("BASIC_AUTH_PASS") or generated["password"],
            secret_key=generated["secret_key"],
            studio_url=environ.get("LABEL_STUDIO_URL", "").rstrip("/") or None,
            studio_token=environ.get("LABEL_STUDIO_API_KEY", "").strip() or None,
            studio_public_url=environ.get("LABEL_STUDIO_PUBLIC_URL", "").rstrip("/") or None,
            sync_seconds=int(interval),
        )

    @property
    def authorization(self) -> str:
        """The header value that every call to the backend must carry."""
        return "Basic " + b64encode(f"{self.username}:{self.password}".encode()).decode()

    @property
    def _access_file(self) -> Path:
        return self.data_dir / ACCESS_FILE

    def studio_access(self) -> StudioAccess | None:
        """The environment's Label Studio, else the one that `connect` saved, even after this process began."""
        saved = None
        if self._access_file.exists():
            saved = StudioAccess(**json.loads(self._access_file.read_text()))
        url = self.studio_url or (saved.url if saved else None)
        # A saved token is only ever sent to the address that it was saved with.
        token = self.studio_token or (saved.token if saved and saved.url == url else None)
        return StudioAccess(url, token) if url and token else None

    def save_studio_access(self, access: StudioAccess) -> None:
        _write_private(self._access_file, {"url": access.url, "token": access.token})


def keep_secrets(path: Path, *names: str) -> dict[str, str]:
    """Random secrets by name, generated on the first call and read back on later ones."""
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            _write_private(path, {name: secrets.token_hex(20) for name in names})
    kept: dict[str, str] = json.loads(path.read_text())
    return kept


def _write_private(path: Path, values: Mapping[str, str]) -> None:
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        json.dump(values, file)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)
