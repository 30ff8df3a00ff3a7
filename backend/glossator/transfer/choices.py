"""What a person can tell an import, and what an import or export tells them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

FIELDS = ("text", "title", "doc", "spans", "label", "start", "end", "author", "facts", "draft", "view")


@dataclass(frozen=True)
class Choices:
    """`fields` gives the files' own names for some of `FIELDS`. `renamed` maps a label to "" to leave it out."""

    fields: Mapping[str, str] = field(default_factory=dict)
    columns: Sequence[str] = ()
    renamed: Mapping[str, str] = field(default_factory=dict)
    labels: bool = True
    unfinished: bool = False
    as_me: bool = False
    dry_run: bool = False


@dataclass
class Report:
    """`failures` name what was not imported, and `remarks` what was left out of a document that was."""

    tally: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def text(self, heading: str) -> str:
        counts = ", ".join(f"{what}: {count:,}" for what, count in sorted((+self.tally).items()))
        lines = [f"{heading}: {counts or 'no documents'}"]
        for title, entries in (("Note", self.remarks), ("Not imported", self.failures)):
            if entries:
                lines += ["", f"{title} ({len(entries):,}):", *_by_cause(entries)]
        # File names and labels are users' text, and may hold a terminal's control codes.
        return "\n".join("".join(char if char.isprintable() else "?" for char in line) for line in lines)


def _by_cause(entries: Sequence[str]) -> Iterator[str]:
    """Fifty files with one fault give the fault once, above their names."""
    places: dict[str, list[str]] = {}
    for entry in entries:
        place, colon, cause = entry.partition(": ")
        places.setdefault(cause if colon else entry, []).append(place)
    for entry in entries:
        cause = entry.partition(": ")[2] or entry
        if len(named := places.pop(cause, [])) == 1:
            yield f"  {entry}"
        elif named:
            yield f"  Each of these {len(named):,}: {cause}"
            yield from (f"    {place}" for place in named)
