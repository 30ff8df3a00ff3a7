"""A corpus: one sentence a record, with `doc`, `text` and, where it is known, `label`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from glossator.files.fields import Record, is_blank
from glossator.files.records import read_record_file
from glossator_models.documents import Document, LabelledCorpus
from glossator_models.wording import folded


@dataclass(frozen=True)
class CorpusFile:
    """`records` are in input order. `corpus` groups them by document: its row `i` is `records[order[i]]`."""

    records: list[Record]
    corpus: LabelledCorpus
    order: Sequence[int]


def read_corpus(path: Path | str) -> CorpusFile:
    file = read_record_file(path, ["doc", "text"], ["label"])
    rows: dict[str, list[int]] = {}
    texts, labels = [], []
    for row, record in enumerate(file.records):
        doc, text, label = record["doc"], record["text"], record.get("label")
        rows.setdefault((doc if isinstance(doc, str) else file.text(row, "doc")).strip(), []).append(row)
        texts.append(text if isinstance(text, str) else file.text(row, "text"))
        if not isinstance(label, str):
            label = "" if is_blank(label) else file.text(row, "label")
        labels.append(label.strip() or None)
    labels = _one_spelling(labels)
    order = [row for members in rows.values() for row in members]
    documents = [Document(key, [texts[row] for row in members]) for key, members in rows.items()]
    return CorpusFile(file.records, LabelledCorpus(documents, [labels[row] for row in order]), order)


def _one_spelling(labels: Sequence[str | None]) -> list[str | None]:
    """A label that was also typed in another case or spacing, or with a full stop, goes by its commonest spelling."""
    usual: dict[str, str] = {}
    spellings = {
        one: usual.setdefault(folded(one).rstrip(".。"), one) for one, _ in Counter(labels).most_common() if one
    }
    return [one and spellings[one] for one in labels]
