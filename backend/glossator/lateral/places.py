"""Finding tasks and sentences by the names that links and pages use: Label Studio's id and an offset."""

from bisect import bisect_right
from collections.abc import Iterable

from sqlalchemy import select

from glossator.labelling.corpus import Corpus, Entry, current_corpus
from glossator.labelling.indexing import index_now
from glossator.service import Service
from glossator.store.database import chunks
from glossator.store.tables import Project, Task
from glossator_models.errors import InputError


def task_ids(service: Service, project: Project, numbers: Iterable[int]) -> dict[int, int]:
    """The store's ids by Label Studio's, for tasks of this project only."""
    found = select(Task.number, Task.id).filter_by(project_id=project.id)
    with service.store.session() as session:
        batches = (session.execute(found.where(Task.number.in_(some))) for some in chunks(list(set(numbers))))
        return {number: task_id for rows in batches for number, task_id in rows}


def open_task(service: Service, project: Project, number: int) -> tuple[Corpus, Entry]:
    """Indexed now, if the worker has not reached it."""
    corpus = current_corpus(service, project.id)
    entry = corpus.entries.get(task_ids(service, project, [number]).get(number, 0))
    if entry and entry.key not in corpus.index:
        corpus = index_now(service, corpus, [entry])
        entry = corpus.entries.get(entry.id)
    if entry is None or not corpus.rows(entry):
        raise InputError(f"{project.name} has no task {number} with text. It may have been deleted.")
    return corpus, entry


def row_near(corpus: Corpus, entry: Entry, offset: int) -> int:
    """The last sentence of an indexed task that starts at or before `offset`, or else its first."""
    rows = corpus.rows(entry)
    return rows[max(0, bisect_right(rows, offset, key=lambda row: corpus.index.span(row).start) - 1)]
