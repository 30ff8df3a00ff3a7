"""A corpus: one sentence a record, with `doc`, `text` and, where it is known, `label`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glossator.files.records import read_records
from glossator_models.documents import Document, LabelledCorpus


@dataclass(frozen=True)
class CorpusFile:
    """`records` are in input order. `corpus` groups them by document, and its row `i` is `records[order[i]]`."""

    records: list[dict[str, Any]]
    corpus: LabelledCorpus
    order: Sequence[int]


def read_corpus(path: Path | str) -> CorpusFile:
    records = read_records(path, ["doc", "text"], ["label"])
    rows: dict[str, list[int]] = {}
    for row, record in enumerate(records):
        rows.setdefault(str(record["doc"]), []).append(row)
    order = [row for members in rows.values() for row in members]
    documents = [Document(key, [records[row]["text"] for row in members]) for key, members in rows.items()]
    labels = [records[row].get("label") or None for row in order]
    return CorpusFile(records, LabelledCorpus(documents, labels), order)
