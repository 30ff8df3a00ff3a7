"""The lateral page's list of similar sentences, and labelling rows of it."""

import time
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field
from sqlalchemy import select

from glossator.labelling.corpus import Corpus, current_corpus
from glossator.lateral.batches import Sentence, apply_batch, batch_sentences, find_batch
from glossator.lateral.places import open_task, row_near, task_ids
from glossator.lateral.reading import Json
from glossator.lateral.search import Hit, context_rows, find_similar, searchable, sentence_at
from glossator.service import Service
from glossator.store.tables import Batch, Project
from glossator_models.differences import mark_differences
from glossator_models.documents import Span
from glossator_models.errors import InputError
from glossator_models.index.texts import digests
from glossator_models.labels import UNLABELLED

Number = Annotated[int, Field(ge=0, lt=2**62)]
Offset = Annotated[int, Field(ge=0, lt=2**30)]
Rows = NDArray[np.int64]

MOST_ROWS = 500


class Query(BaseModel):
    """The seed is the sentence around the offset `at` in the task with Label Studio's id `task`."""

    task: Number
    at: Offset = 0
    scope: Literal["corpus", "document"] = "corpus"
    unlabelled: bool = False
    containing: str = Field("", max_length=1_000)
    cutoff: float = Field(0, ge=0, le=1)
    top: int = Field(30, ge=1, le=MOST_ROWS)


class Pick(BaseModel):
    """A sentence as the page showed it.

    With `copies`, it stands for all identical ones that pass the query's filters. With `batch`, it stands for
    those in that batch instead: a row that was just labelled no longer passes "unlabelled only".
    """

    task: Number
    start: Offset
    text: str = Field(min_length=1)
    copies: bool = False
    batch: str | None = None


class Step(BaseModel):
    """One keystroke's work. `sparing` leaves out the sentences that had a label when the list was shown.

    What others have labelled since `listed_at` counts as unlabelled, so that both people's labels are kept.
    """

    id: str
    label: str
    query: Query
    picks: list[Pick] = Field(min_length=1, max_length=MOST_ROWS + 1)
    sparing: bool = False
    listed_at: float | None = Field(None, allow_inf_nan=False)


def list_similar(service: Service, project: Project, query: Query) -> Json:
    listed_at = time.time()
    corpus, entry = open_task(service, project, query.task)
    seed = row_near(corpus, entry, query.at)
    hits = find_similar(
        corpus,
        seed,
        query.top,
        within=entry if query.scope == "document" else None,
        unlabelled=query.unlabelled,
        containing=query.containing,
        cutoff=query.cutoff,
    )
    rows = [_row(corpus, corpus.index.text(seed), hit) for hit in hits]
    return {"rows": rows, "more": len(hits) == query.top < MOST_ROWS, "listed_at": listed_at}


def _row(corpus: Corpus, seed: str, hit: Hit) -> Json:
    entry, text = corpus.entry_at(hit.row), corpus.index.text(hit.row)
    before, after = ([corpus.index.text(row) for row in rows] for rows in context_rows(corpus, hit.row, 2))
    return {
        "task": entry.number,
        "title": entry.title,
        "start": corpus.index.span(hit.row).start,
        "text": text,
        "pieces": mark_differences(seed, text),
        "score": hit.score,
        "copies": len(hit.copies),
        "labels": _tally(corpus, hit.copies),
        "before": before,
        "after": after,
    }


def _tally(corpus: Corpus, rows: Rows) -> list[tuple[str, int]]:
    """How many of `rows` have each label, most first."""
    codes, counts = np.unique(corpus.shown_codes[rows], return_counts=True)
    pairs = zip(codes.tolist(), counts.tolist(), strict=True)
    return sorted(((corpus.labels.names[code], n) for code, n in pairs if code != UNLABELLED), key=lambda p: -p[1])


def take_step(service: Service, project: Project, step: Step, author: int) -> Json:
    """Label the picks as one batch. `labels` then has each pick's tally, unless the index changed meanwhile."""
    corpus, entry = open_task(service, project, step.query.task)
    seed = row_near(corpus, entry, step.query.at)
    blank = corpus.labels.codes == UNLABELLED
    blank[_rows_of(corpus, _labelled_by_others(service, project, step, author))] = True
    mask = searchable(corpus, within=entry if step.query.scope == "document" else None)
    if step.query.unlabelled:
        mask &= blank
    mask[seed] = False
    ids = task_ids(service, project, (pick.task for pick in step.picks))
    if unknown := [pick.task for pick in step.picks if pick.task not in ids]:
        raise InputError(f"{project.name} has no task {unknown[0]}.")
    shown = [Sentence(ids[p.task], Span(p.start, p.start + len(p.text)), p.text) for p in step.picks]
    own = [_rows_of(corpus, [sentence]) for sentence in shown]
    picked = list(map(np.union1d, own, _copies(service, corpus, step.picks, mask)))
    rows = np.unique(np.concatenate(picked))
    chosen = rows[blank[rows]] if step.sparing else rows
    # A sentence whose text has changed since it was shown is kept as it was seen.
    sentences = [sentence for sentence, found in zip(shown, own, strict=True) if not len(found)]
    sentences += [sentence_at(corpus, row) for row in chosen.tolist()]
    if not sentences:
        raise InputError("Those sentences have labels already. To change one, label its row alone.")
    applied = apply_batch(
        service, project, step.label, sentences, author=author, seed=sentence_at(corpus, seed), batch_id=step.id
    )
    after = current_corpus(service, project.id)
    same_rows = after.index is corpus.index
    return {
        "batch": applied.batch and applied.batch.id,
        "labelled": len(applied.labelled),
        "changed": len(applied.changed),
        "gone": len(applied.gone),
        "spared": len(rows) - len(chosen),
        "outvoted": sum(after.labels.name(row) != step.label for row in chosen.tolist()) if same_rows else 0,
        "labels": [_tally(after, rows) for rows in picked] if same_rows else None,
    }


def _labelled_by_others(service: Service, project: Project, step: Step, author: int) -> list[Sentence]:
    since = select(Batch.id).where(Batch.project_id == project.id, Batch.created_at > (step.listed_at or time.time()))
    texts = {pick.text for pick in step.picks}
    with service.store.session() as session:
        batches = session.scalars(since.where(Batch.author != author, Batch.undone_at.is_(None))).all()
        return [one for batch_id in batches for one in batch_sentences(session, batch_id) if one.quote in texts]


def _rows_of(corpus: Corpus, sentences: Sequence[Sentence]) -> Rows:
    """Of those that still stand where they were seen."""
    entries = ((corpus.entries.get(sentence.task), sentence) for sentence in sentences)
    near = ((row_near(corpus, e, one.span.start), one) for e, one in entries if e and corpus.rows(e))
    return np.array([row for row, one in near if sentence_at(corpus, row) == one], np.int64)


def _copies(service: Service, corpus: Corpus, picks: Sequence[Pick], mask: NDArray[np.bool_]) -> Iterator[Rows]:
    """For each pick, the other rows that it stands for."""
    wanted = digests([pick.text for pick in picks])
    rows = corpus.index.rows_with(np.unique(wanted))
    rows = rows[mask[rows]]
    wordings = corpus.index.digests(rows)
    for pick, digest in zip(picks, wanted, strict=True):
        if pick.batch:
            with service.store.session() as session:
                earlier = batch_sentences(session, find_batch(session, corpus.project, pick.batch).id)
            yield _rows_of(corpus, [sentence for sentence in earlier if sentence.quote == pick.text])
        else:
            yield rows[wordings == digest] if pick.copies else rows[:0]
