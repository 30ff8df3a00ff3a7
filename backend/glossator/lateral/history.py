"""A project's batches as the lateral page lists them, and the labels that want a second look."""

from sqlalchemy import func, select

from glossator.labelling.corpus import Corpus, current_corpus
from glossator.labelling.marks import anchor, marked_tasks
from glossator.lateral.batches import batch_sentences, find_batch, submitted_copies
from glossator.lateral.places import row_near
from glossator.lateral.reading import Json, describe_mark
from glossator.service import Service
from glossator.store.facts import People
from glossator.store.tables import Annotation, Batch, BatchLabel, Project, Task

_BATCHES = 30
_SENTENCES = 200


def list_batches(service: Service, project: Project, skip: int, author: int | None) -> Json:
    """Newest first, of one author or all."""
    corpus = current_corpus(service, project.id)
    found = select(Batch).filter_by(project_id=project.id, **({} if author is None else {"author": author}))
    with service.store.session() as session:
        people = People(session)
        batches = session.scalars(found.order_by(Batch.created_at.desc(), Batch.id).offset(skip).limit(_BATCHES)).all()
        counted = select(BatchLabel.batch_id, func.count()).where(BatchLabel.batch_id.in_([b.id for b in batches]))
        sizes = dict(session.execute(counted.group_by(BatchLabel.batch_id)).all())
    listed = [
        {
            "id": batch.id,
            "label": batch.label,
            "size": sizes.get(batch.id, 0),
            "author": people.name(batch.author),
            "origin": "review task" if batch.review else batch.origin,
            "at": batch.created_at,
            "seed": _seed(corpus, batch),
            "undone_by": people.name(batch.undone_by) if batch.undone_at else None,
        }
        for batch in batches
    ]
    return {"batches": listed, "more": len(batches) == _BATCHES}


def _seed(corpus: Corpus, batch: Batch) -> str | None:
    entry = corpus.entries.get(batch.seed_task_id or 0)
    if entry is None or not corpus.rows(entry):
        return None
    row = row_near(corpus, entry, batch.seed_start or 0)
    return corpus.index.text(row) if corpus.index.span(row) == (batch.seed_start, batch.seed_end) else None


def read_batch(service: Service, project: Project, batch_id: str) -> Json:
    """Its first sentences, whose `start` is None if they are no longer in the text, and what an undo left."""
    with service.store.session() as session:
        batch = find_batch(session, project, batch_id)
        undone_by = People(session).name(batch.undone_by) if batch.undone_at else None
        sentences = batch_sentences(session, batch_id)[:_SENTENCES]
        tasks = session.scalars(select(Task).where(Task.id.in_({sentence.task for sentence in sentences})))
        places = {task.id: (task.number, task.title, task.text(project.layout)) for task in tasks}
    listed = []
    for sentence in sentences:
        number, title, text = places[sentence.task]
        span = anchor(text, sentence.span, sentence.quote)
        listed.append({"task": number, "title": title, "start": span.start if span else None, "text": sentence.quote})
    left = copies_left(service, project, batch_id) if undone_by else []
    return {"sentences": listed, "undone_by": undone_by, "left": left}


def copies_left(service: Service, project: Project, batch_id: str) -> list[Json]:
    with service.store.session() as session:
        people = People(session)
        return [describe_mark(task, mark, people) for task, mark in submitted_copies(session, project, batch_id)]


def second_look(service: Service, project: Project) -> Json:
    """Submitted copies of undone batches, and labels whose words are no longer in the text."""
    corpus = current_corpus(service, project.id)
    undone = select(Batch.id).where(Batch.project_id == project.id, Batch.undone_at.is_not(None))
    submitted = select(Annotation.task_id).filter_by(project_id=project.id, deleted_at=None)
    touched = select(BatchLabel.task_id).where(BatchLabel.batch_id.in_(undone), BatchLabel.task_id.in_(submitted))
    left, adrift = [], []
    with service.store.session() as session:
        people, batches = People(session), set(session.scalars(undone))
        task_ids = {entry.id for entry in corpus.entries.values() if entry.adrift}.union(session.scalars(touched))
        for marked in marked_tasks(session, project, sorted(task_ids)):
            for mark in marked.marks:
                if mark.span is None:
                    adrift.append(describe_mark(marked.task, mark, people))
                elif mark.batch in batches:
                    left.append(describe_mark(marked.task, mark, people))
    return {"left": left, "adrift": adrift}
