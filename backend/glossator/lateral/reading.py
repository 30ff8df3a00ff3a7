"""What the lateral page shows of the corpus: label counts, the list of documents, and one document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from glossator.labelling.corpus import Corpus, Entry, current_corpus
from glossator.labelling.indexing import index_now
from glossator.labelling.marks import Mark, MarkedTask, marked_tasks
from glossator.labelling.verdicts import verdicts
from glossator.lateral.places import open_task
from glossator.service import Service
from glossator.store.facts import People
from glossator.store.tables import Project, Task
from glossator.studio.templates import COLOURS
from glossator_models.labels import UNLABELLED

Json = dict[str, Any]

_LISTED = 50
"""Documents are listed, and one-sentence tasks shown, this many at a time in each direction."""


def overview(service: Service, project: Project) -> Json:
    """`stamp` changes whenever anything on the page may have."""
    corpus = current_corpus(service, project.id)
    labels = corpus.project.layout.labelling.labels
    counts = np.bincount(corpus.labels.codes[corpus.labels.codes != UNLABELLED], minlength=len(labels))
    count = dict(zip(corpus.labels.names, counts.tolist(), strict=False))
    colours = {label.name: label.colour or spare for label, spare in zip(labels, cycle(COLOURS), strict=False)}
    return {
        "stamp": f"{corpus.project.revision} {len(corpus.index.keys)}",
        "labels": [{"name": name, "colour": colour, "count": count[name]} for name, colour in colours.items()],
        "sentences": int(np.count_nonzero(corpus.visible)),
        "documents": len(corpus.entries),
        "waiting": max(0, len(corpus.entries) - len(corpus.index.keys)),
    }


def _adjacent(session: Session, corpus: Corpus, number: int, forwards: bool, count: int = _LISTED) -> list[Entry]:
    """In order: the tasks from `number` on, or those before it."""
    found = select(Task.id).where(Task.project_id == corpus.project.id, Task.digest != "").limit(count)
    if forwards:
        found = found.where(Task.number >= number).order_by(Task.number)
    else:
        found = found.where(Task.number < number).order_by(Task.number.desc())
    return sorted(filter(None, map(corpus.entries.get, session.scalars(found))), key=lambda entry: entry.number)


def _beside(session: Session, corpus: Corpus, first: int, last: int) -> Json:
    sides = {"previous": (first, False), "next": (last + 1, True)}
    return {
        side: next((entry.number for entry in _adjacent(session, corpus, *start, count=1)), None)
        for side, start in sides.items()
    }


def list_documents(service: Service, project: Project, around: int, title: str) -> Json:
    """Those around the task `around`, or the first with `title` in their title."""
    corpus = current_corpus(service, project.id)
    with service.store.session() as session:
        if wanted := title.strip().casefold():
            matches = (e for e in corpus.entries.values() if wanted in e.title.casefold() or wanted == str(e.number))
            entries = sorted(islice(matches, 2 * _LISTED), key=lambda entry: entry.number)
        else:
            entries = _adjacent(session, corpus, around, False) + _adjacent(session, corpus, around, True)
        more = _beside(session, corpus, entries[0].number, entries[-1].number) if entries and not wanted else {}
    return {"documents": [_describe(corpus, entry) for entry in entries], **more}


def _describe(corpus: Corpus, entry: Entry) -> Json:
    return {
        "task": entry.number,
        "title": entry.title,
        "sentences": len(corpus.rows(entry)),
        "labelled": 0 if entry.codes is None else int(np.count_nonzero(entry.codes != UNLABELLED)),
        "done": entry.done,
    }


def read_document(service: Service, project: Project, number: int, viewer: int, known: str = "") -> Json:
    """A task's sentences and people's labels. A one-sentence task comes with the tasks around it.

    The sentences are left out if they still have the key `known`. `labels` go by position among them.
    """
    corpus, entry = open_task(service, project, number)
    entries = [entry]
    if not project.layout.labelling.spans:
        with service.store.session() as session:
            entries = _adjacent(session, corpus, number, False) + _adjacent(session, corpus, number, True) or entries
        if any(one.key not in corpus.index for one in entries):
            corpus = index_now(service, corpus, entries)
    key = entry.key if len(entries) == 1 else ""
    sentences: list[Json] = []
    labels: dict[int, Json] = {}
    adrift: list[Json] = []
    with service.store.session() as session:
        people = People(session)
        marked = {one.task.id: one for one in marked_tasks(session, corpus.project, [one.id for one in entries])}
        for one in entries:
            if task := marked.get(one.id):
                task = _own_work(task, viewer) if corpus.is_sealed(one) else task
                labels.update(_labels(corpus, one, task, people, len(sentences)))
                adrift += [describe_mark(task.task, mark, people) for mark in task.marks if mark.span is None]
                sentences += [] if key and key == known else _sentences(corpus, one, task.text)
        beside = _beside(session, corpus, entries[0].number, entries[-1].number)
    whole = {"sentences": sentences or None, "labels": labels, "adrift": adrift, "key": key}
    return {"task": number, "title": entry.title, "done": entry.done, **beside, **whole}


def _own_work(task: MarkedTask, viewer: int) -> MarkedTask:
    """Without what others submitted. Lateral labels stay, as they do in the editor."""
    marks = [mark for mark in task.marks if mark.annotation is None or mark.author == viewer]
    return replace(task, marks=marks, annotations=[one for one in task.annotations if one.author == viewer])


def _sentences(corpus: Corpus, entry: Entry, text: str) -> Iterator[Json]:
    """`gap` is the white space before each, cut down to nothing, a space, a line break or a blank line."""
    end = 0
    for row, span in zip(corpus.rows(entry), corpus.spans(entry), strict=True):
        between = text[end : span.start].replace("\r\n", "\n").replace("\r", "\n")
        gap = "\n" * min(2, between.count("\n")) or " " * bool(between)
        yield {"task": entry.number, "start": span.start, "text": corpus.index.text(row), "gap": gap}
        end = span.end


def _labels(corpus: Corpus, entry: Entry, task: MarkedTask, people: People, first: int) -> Iterator[tuple[int, Json]]:
    """A label of None is a tie."""
    found = verdicts(task, corpus.spans(entry), set(corpus.labels.names)) if task.marks else {}
    for position, verdict in found.items():
        lateral = verdict.mark is not None and verdict.mark.annotation is None
        yield first + position, {"label": verdict.label, "lateral": lateral, "votes": _votes(verdict.votes, people)}


def _votes(marks: Sequence[Mark], people: People) -> list[list[str]]:
    return [[m.label, people.name(m.author), m.origin if m.annotation is None else "submitted"] for m in marks]


def describe_mark(task: Task, mark: Mark, people: People) -> Json:
    """`start` is None if its words are no longer in the text."""
    place = {"task": task.number, "title": task.title, "start": mark.span.start if mark.span else None}
    return {**place, "text": mark.quote, "label": mark.label, "author": people.name(mark.author)}
