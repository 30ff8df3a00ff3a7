"""Keeping the slow parts of the revision table, so that a second run does not repeat them."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import TypeVar, cast

from glossator_models.artefacts import has_artefact, load_artefact, save_artefact

FORMAT = 1

T = TypeVar("T")


def folder_for(cache: Path, *inputs: object) -> Path:
    """A folder of its own for whatever is made from these JSON values and dataclasses."""
    return cache / hashlib.sha256(json.dumps(inputs, default=astuple).encode()).hexdigest()[:16]


def kept(folder: Path, name: str, compute: Callable[[], T]) -> T:
    """The JSON value kept in the folder, computed first if there is none."""
    if has_artefact(folder):
        return load_artefact(folder, FORMAT, lambda _, metadata: cast(T, metadata[name]))
    value = compute()
    with save_artefact(folder, FORMAT, {name: value}):
        return value
