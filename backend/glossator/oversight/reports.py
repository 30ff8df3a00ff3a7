"""Keeping the audit and the map, which jobs make when a page finds them stale.

They name sentences by document key and position, and hold no text. So the text of a task that was deleted or edited
cannot be shown from them.
"""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from glossator.jobs.run import Run
from glossator.labelling.corpus import Corpus, current_corpus
from glossator.service import Service
from glossator.store.jobs import owe
from glossator.store.tables import Job, Project
from glossator_models.artefacts import load_artefact, save_artefact
from glossator_models.errors import DamagedArtefactError

Report = Mapping[str, Any]

_FORMAT = 1


def make_report(run: Run, kind: str, make: Callable[[Corpus], Report]) -> None:
    corpus = current_corpus(run.service, run.project.id)
    about = {"made_at": time.time(), "revision": corpus.project.revision, "encoder": corpus.index.encoder}
    with save_artefact(run.service.folder(corpus.project) / kind, _FORMAT, {**about, **make(corpus)}):
        pass


def load_report(service: Service, project: Project, kind: str) -> Report | None:
    """None if there is none, or if it is damaged: either way another is made."""
    with suppress(DamagedArtefactError):
        return load_artefact(service.folder(project) / kind, _FORMAT, lambda _, report: report)
    return None


def ask_for_report(service: Service, project: Project, kind: str) -> None:
    """Unless one is on its way, so that reloading a page makes no more work."""
    with service.store.writing(project.id) as (session, _):
        job = session.get(Job, (project.id, kind, 0))
        if job is None or not (job.due_at or job.lease_until):
            owe(session, project.id, kind, asked=True)


def find_row(corpus: Corpus, key: str, position: int) -> int | None:
    """None if the task is gone, or its text has changed."""
    entry = corpus.entry_of(key)
    rows = corpus.rows(entry) if entry else range(0)
    return rows[position] if position < len(rows) else None
