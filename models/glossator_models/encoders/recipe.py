"""What a model's name asks for, and what every runtime offers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Protocol

from glossator_models.documents import Vectors

# Raise it whenever the vectors or the exported files change: it starts new caches.
FORMAT = 1


class NotExportableError(Exception):
    """The model has a part that our graph lacks, so it runs on the stock runtime."""


@dataclass(frozen=True)
class Recipe:
    """A hub name or folder, and how many of its layers to run (None: all). Written `SOURCE@LAYERS`."""

    source: str
    layers: int | None

    @classmethod
    def parse(cls, name: str) -> "Recipe":
        match = re.fullmatch(r"(.+)@([1-9]\d*)", name)
        return cls(match[1], int(match[2])) if match and not Path(name).is_dir() else cls(name, None)

    @property
    def name(self) -> str:
        return f"{self.source}@{self.layers}" if self.layers else self.source

    @property
    def prompt(self) -> str | None:
        """E5 models need a prefix that their files do not declare. None leaves it to the files."""
        model = Path(self.source).name.lower()
        return "query: " if re.search(r"(^|-)e5-(small|base|large)(?!.*instruct)", model) else None

    def cache_key(self) -> str:
        """A folder name. A hub model keeps its first export; a model folder gets a new one if it changes."""
        identity: list[object] = [FORMAT, self.name]
        if (folder := Path(self.source).expanduser()).is_dir():
            files = {path: path.stat() for path in sorted(folder.resolve().rglob("*")) if path.is_file()}
            identity += [(str(path), stat.st_size, stat.st_mtime_ns) for path, stat in files.items()]
        readable = re.sub(r"[^\w.@-]", "-", Path(self.name).name)[:60]
        return f"{readable}-{blake2b(repr(identity).encode(), digest_size=6).hexdigest()}"


class Runtime(Protocol):
    """A loaded model. Both methods cut a text at the model's limit, and are safe for threads."""

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """One unit row per text."""

    def tokens(self, texts: Sequence[str]) -> list[Vectors]:
        """Per text, with no prompt, the last layer's state of each token and of the two boundary tokens."""


def encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which tokenizers refuse."""
    return text.encode(errors="replace").decode()
