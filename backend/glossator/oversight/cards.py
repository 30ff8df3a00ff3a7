"""An item of the audit as a person needs it to decide: the sentence in its context, and who said what."""

from collections.abc import Sequence
from dataclasses import dataclass

from glossator.labelling.corpus import Corpus, Entry
from glossator.labelling.marks import marked_tasks
from glossator.labelling.verdicts import verdicts
from glossator.oversight.audit import Item, sentence_id
from glossator.oversight.tallies import latest_votes
from glossator.records import Origin
from glossator.service import Service
from glossator.store.facts import People
from glossator_models.differences import Change, Piece, mark_differences

_CONTEXT_CHARACTERS = 130


@dataclass(frozen=True)
class Quote:
    """`votes` holds a label, its author's name and its origin. `url` opens the task in Label Studio."""

    ids: Sequence[str]
    entry: Entry
    start: int
    url: str | None
    before: str
    pieces: Sequence[Piece]
    after: str
    votes: Sequence[tuple[str, str, Origin]]


@dataclass(frozen=True)
class Card:
    """`copies` counts the sentences with the item's very wording that have its first rival label."""

    item: Item
    quote: Quote
    twin: Quote | None
    copies: int


def _shortened(text: str) -> str:
    """At a space, where the script has any."""
    return text if len(text) <= _CONTEXT_CHARACTERS else text[:_CONTEXT_CHARACTERS].rsplit(" ", 1)[0] + "…"


def describe_items(service: Service, corpus: Corpus, items: Sequence[Item]) -> list[Card]:
    index, names = corpus.index, set(corpus.labels.names)
    entries = {row: corpus.entry_at(row) for item in items for row in (item.row, item.twin) if row is not None}
    with service.store.session() as session:
        people = People(session)
        tasks = marked_tasks(session, corpus.project, list({entry.id for entry in entries.values()}))
        found = {one.task.id: verdicts(one, corpus.spans(corpus.entries[one.task.id]), names) for one in tasks}

    def quote(row: int, other: int | None, length: int = 1) -> Quote:
        entry, quoted = entries[row], range(row, row + length)
        text = " ".join(map(index.text, quoted))
        rows = corpus.rows(entry)
        verdict = found.get(entry.id, {}).get(row - rows.start)
        votes = latest_votes(verdict) if verdict else []
        before, after = (" ".join(index.text(near).split()) if near in rows else "" for near in (row - 1, quoted.stop))
        pieces = [Piece(text, Change.SAME)] if other is None else mark_differences(index.text(other), text)
        return Quote(
            ids=[sentence_id(corpus, one) for one in quoted],
            entry=entry,
            start=index.span(row).start,
            url=service.task_url(corpus.project, entry.number),
            before=_shortened(before[::-1])[::-1],
            pieces=[piece for piece in pieces if piece.change is not Change.MISSING],
            after=_shortened(after),
            votes=[(vote.label, people.name(vote.author), vote.origin) for vote in votes],
        )

    return [
        Card(
            item,
            quote(item.row, item.twin, item.length),
            None if item.twin is None else quote(item.twin, item.row),
            int((corpus.labels.codes[index.twins(item.row)] == corpus.labels.names.index(item.rivals[0])).sum()),
        )
        for item in items
    ]
