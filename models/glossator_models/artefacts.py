"""Folders of derived data: written whole, switched atomically, and checked when read.

An artefact's folder holds `manifest.json` and one subfolder per part. Parts never change. The manifest names
the parts that count, so replacing it is the switch: a kill or a full disk at any moment leaves the old
artefact whole. `save_artefact` and `load_artefact` serve an artefact of one part, such as a model.
"""

import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from glossator_models.errors import DamagedArtefactError

MANIFEST = "manifest.json"
_PART = "part-"
_WRITING = "writing.lock"

T = TypeVar("T")


@dataclass(frozen=True)
class Manifest:
    """The parts that make up an artefact now, and whatever its owner records about it."""

    parts: Sequence[str]
    metadata: Mapping[str, Any]


@contextmanager
def save_artefact(folder: Path, version: int, metadata: Mapping[str, Any]) -> Iterator[Path]:
    """Yield an empty folder to fill; once the block ends it replaces what `folder` held."""
    with new_part(folder) as part:
        yield part
        seal(part)
        with locked(folder):
            switch(folder, version, Manifest([part.name], metadata))


def load_artefact(folder: Path, version: int, read: Callable[[Path, Mapping[str, Any]], T]) -> T:
    """What `read` makes of the saved files and metadata. Its failures become `DamagedArtefactError`."""
    return read_current(folder, version, lambda manifest: read(folder / manifest.parts[0], manifest.metadata))


def has_artefact(folder: Path) -> bool:
    return (folder / MANIFEST).exists()


def save_arrays(part: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    for name, array in arrays.items():
        np.save(part / f"{name}.npy", array, allow_pickle=False)


def load_array(part: Path, name: str) -> NDArray[Any]:
    """A read-only, memory-mapped array, which stays readable after a writer deletes its file."""
    with reading(part):
        return np.asarray(np.load(part / f"{name}.npy", mmap_mode="r", allow_pickle=False))


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Report a missing, truncated or malformed file as damage."""
    try:
        yield
    except (
        FileNotFoundError,
        NotADirectoryError,
        EOFError,
        ValueError,
        LookupError,
        TypeError,
    ) as error:
        raise DamagedArtefactError(
            f"{folder} is missing or damaged ({type(error).__name__}), and has to be built again."
        ) from error


def read_current(folder: Path, version: int, read: Callable[[Manifest], T]) -> T:
    """Call `read` with the manifest, and again if a writer replaced the artefact meanwhile."""
    while True:
        manifest = read_manifest(folder, version)
        try:
            with reading(folder):
                return read(manifest)
        except DamagedArtefactError:
            if read_manifest(folder, version) == manifest:
                raise


def read_manifest(folder: Path, version: int) -> Manifest:
    with reading(folder):
        stored = json.loads((folder / MANIFEST).read_bytes())
        if stored["format"] != version:
            raise DamagedArtefactError(
                f"{folder} is in format {stored['format']}, but this release reads format {version}. "
                "It has to be built again."
            )
        return Manifest(stored["parts"], stored["metadata"])


def locked(folder: Path) -> FileLock:
    """The lock to hold from reading the manifest until switching it. It dies with its process."""
    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / "switch.lock")


@contextmanager
def new_part(folder: Path) -> Iterator[Path]:
    """Yield an empty part to fill, `seal` and `switch` to. Without the switch, it is deleted."""
    part = folder / f"{_PART}{uuid.uuid4().hex}"
    writing = FileLock(part / _WRITING)
    # Made under the folder's lock, so that no sweep finds the part before it is marked as being written.
    with locked(folder):
        part.mkdir()
        writing.acquire()
    try:
        yield part
    finally:
        with locked(folder):
            writing.release()
            sweep(folder)


def seal(part: Path) -> None:
    """Flush a finished part to the disk, so that a power cut cannot leave a manifest without its files."""
    for path in [*part.rglob("*"), part]:
        _flush(path)


def switch(folder: Path, version: int, manifest: Manifest) -> None:
    """Make `manifest` the current one and delete the parts that it leaves out. Call it under `locked`."""
    draft = folder / "manifest.draft"
    stored = {"format": version, "parts": list(manifest.parts), "metadata": dict(manifest.metadata)}
    draft.write_text(json.dumps(stored), encoding="utf-8")
    _flush(draft)
    draft.replace(folder / MANIFEST)
    _flush(folder)
    sweep(folder)


def sweep(folder: Path) -> None:
    """Delete the parts that neither the manifest names nor a living process is writing. Needs `locked`."""
    manifest = (folder / MANIFEST).read_bytes() if has_artefact(folder) else b""
    for part in folder.glob(f"{_PART}*"):
        if part.name.encode() not in manifest and not _being_written(part):
            shutil.rmtree(part, ignore_errors=True)


def _being_written(part: Path) -> bool:
    try:
        with FileLock(part / _WRITING, blocking=False):
            return False
    except Timeout:
        return True


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
