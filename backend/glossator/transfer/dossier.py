"""A document with all that people made of it: what an export writes and an import reads, in any format."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from glossator.records import Origin
from glossator_models.errors import InputError

FORMAT_KEY = "glossator"
FORMAT_VERSION = 1
GUESS_ORIGIN = "model"
FACTS = "facts"

Author = str | int | None
"""An email address, a name, Label Studio's user id, or None for whoever imports."""

Value = TypeVar("Value")


class Status(StrEnum):
    """What became of a label under the rules for conflicts."""

    COUNTS = "counts"
    AGREES = "agrees"
    OVERRULED = "overruled"
    TIE = "tie"
    REMOVED = "removed"
    UNPLACED = "unplaced"
    RETIRED = "retired"


@dataclass(frozen=True, slots=True, kw_only=True)
class Labelled:
    """One person's label. Without an `annotation` it was made outside the document, and leaves it unfinished."""

    start: int | None = None
    end: int | None = None
    text: str = ""
    label: str
    author: Author = None
    origin: Origin = Origin.IMPORTED
    annotation: int | None = None
    batch: str | None = None
    time: datetime | None = None
    status: Status = Status.COUNTS
    region_id: str = ""


@dataclass(frozen=True)
class Answer:
    """What a person entered in a control other than the project's labels, such as a revised text."""

    control: str
    values: tuple[str, ...]
    origin: Origin = Origin.IMPORTED
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True)
class Submitted:
    """An annotation. `results` are its extras, which pass through unread and overrule `answers` to their controls."""

    id: int
    author: Author = None
    time: datetime | None = None
    opened: datetime | None = None
    seconds: float | None = None
    offered: int = 0
    answers: list[Answer] = field(default_factory=list)
    results: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Guess:
    start: int
    end: int
    text: str
    label: str
    score: float


@dataclass(frozen=True, kw_only=True)
class Dossier:
    """`id` is its task's, if it comes from one. `data` holds the task's other fields, such as a case's facts."""

    id: int | None = None
    title: str
    text: str
    data: dict[str, Any] = field(default_factory=dict)
    annotations: list[Submitted] = field(default_factory=list)
    labels: list[Labelled] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)


def as_record(value: Labelled | Submitted | Answer | Guess) -> dict[str, Any]:
    """For JSON."""
    record = {name: getattr(value, name) for name in value.__dataclass_fields__}
    record |= {name: time.isoformat() for name, time in record.items() if isinstance(time, datetime)}
    if isinstance(value, Submitted):
        record["answers"] = [as_record(answer) for answer in value.answers]
    return record | {"origin": GUESS_ORIGIN} if isinstance(value, Guess) else record


def to_json(dossier: Dossier) -> dict[str, Any]:
    """A line of the JSON Lines export. Whoever reads only `spans` gets people's labels with conflicts settled."""
    record = {
        FORMAT_KEY: FORMAT_VERSION,
        "id": dossier.id,
        "title": dossier.title,
        "text": dossier.text,
        "data": dossier.data,
        "annotations": [as_record(one) for one in dossier.annotations],
        "spans": [as_record(one) for one in dossier.labels if one.status is Status.COUNTS],
        "set_aside": [as_record(one) for one in dossier.labels if one.status is not Status.COUNTS],
    }
    return record | {"guesses": [as_record(one) for one in dossier.guesses]} if dossier.guesses else record


def from_json(record: dict[str, Any]) -> Dossier:
    """The reverse of `to_json`, less the guesses."""
    if record.get(FORMAT_KEY) != FORMAT_VERSION:
        raise InputError("a later version of Glossator exported it. Upgrade Glossator.")
    labels = [one for key in ("spans", "set_aside") for one in checked(list[Labelled], record.get(key, []), key)]
    return checked(Dossier, {**record, "labels": labels, "guesses": []})


def checked(shape: type[Value], value: Any, where: str = "") -> Value:
    try:
        result: Value = _adapter(shape).validate_python(value)  # type: ignore[arg-type]
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(str(step) for step in (where, *fault["loc"]) if step != "")
        raise InputError(f'"{name}" is not usable. {fault["msg"]}.') from None
    return result


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
