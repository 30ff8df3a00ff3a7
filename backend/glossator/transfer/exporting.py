"""Writing a project out, one document at a time."""

import csv
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, TextIO

from glossator.service import Service
from glossator.store.database import chunks
from glossator.store.tables import Project
from glossator.studio.client import Studio
from glossator.studio.exchange import write_task
from glossator.studio.layout import Kind
from glossator.studio.transport import StudioError
from glossator.syncing import ProjectGoneError, sync_project
from glossator.transfer import spreadsheet
from glossator.transfer.choices import Report
from glossator.transfer.dossier import Dossier, Guess, Status, as_record, to_json
from glossator.transfer.extras import with_extras
from glossator.transfer.gathering import Gatherer, Judged, judged_tasks, live_task_ids
from glossator_models.errors import InputError
from glossator_models.progress import Progress, no_progress

_TASKS_PER_REQUEST = 100


def export_project(
    service: Service, known: Project, out: TextIO, form: str, *, guesses: bool = False, progress: Progress = no_progress
) -> Report:
    """`form` is jsonl, csv, label-studio or corpus. `out` must leave line endings alone."""
    report = Report()
    studio, emails = _catch_up(service, known, report, progress)
    project = service.project(known.id)
    layout = project.layout
    if layout.kind not in (Kind.SENTENCES, Kind.REVISION):
        raise InputError(f"{project.name} has no labels of its own. {layout.problem or 'It holds review tasks.'}")
    if layout.kind is Kind.REVISION and (guesses or form == "corpus"):
        raise InputError(f"{project.name} is for revision: it has no labelled sentences, and no guesses to export.")
    gatherer = Gatherer(service, project, emails)
    guess = _guesser(service, project, progress) if guesses else None

    def documents() -> Iterator[tuple[Judged, Dossier]]:
        split_all = guesses or form == "corpus"
        tasks = judged_tasks(service, project, live_task_ids(service, project), progress, "exporting", split_all)
        while some := list(islice(tasks, _TASKS_PER_REQUEST)):
            annotated = [judged.marked.task.number for judged in some if judged.marked.annotations]
            results = studio.results(project.number, annotated) if studio and form != "corpus" else {}
            for judged in some:
                dossier = replace(gatherer.dossier(judged, results), guesses=guess(judged) if guess else [])
                _note(report, judged, dossier)
                yield judged, dossier

    if studio is None and form != "corpus":
        report.remarks.append(
            "Any ratings, relations, per-region answers and notes are left out. Only Label Studio holds them, and it "
            "could not be asked."
        )

    match form:
        case "jsonl":
            _write_lines(out, (to_json(dossier) for _, dossier in documents()))
        case "corpus":
            titles = Counter[str]()
            _write_lines(out, (row for both in documents() for row in _corpus_rows(gatherer, titles, *both)))
        case "csv":
            # Without the mark, Excel reads UTF-8 as the system's code page.
            out.write("\ufeff")
            writer = csv.DictWriter(out, spreadsheet.COLUMNS)
            writer.writeheader()
            writer.writerows(row for _, dossier in documents() for row in spreadsheet.to_rows(dossier))
        case _:
            out.write("[")
            for position, (_, dossier) in enumerate(documents()):
                task = write_task(layout, with_extras(layout, dossier))
                out.write((",\n" if position else "\n") + json.dumps(task, ensure_ascii=False))
            out.write("\n]\n")
    return report


def _catch_up(
    service: Service, project: Project, report: Report, progress: Progress
) -> tuple[Studio | None, Mapping[int, str]]:
    """Take in what events missed, and return Label Studio, if it answers, with people's email addresses."""
    try:
        if studio := service.studio():
            sync_project(service, project, progress=progress)
            return studio, {person.id: person.email for person in studio.people()}
    except (StudioError, ProjectGoneError) as error:
        report.remarks.append(f"{error} This export is what Glossator last heard.")
    return None, {}


def _note(report: Report, judged: Judged, dossier: Dossier) -> None:
    counting = sum(one.status is Status.COUNTS for one in dossier.labels)
    report.tally.update({"documents": 1, "labels": counting, "guesses": len(dossier.guesses)})
    report.tally["labels set aside"] += len(dossier.labels) - counting
    if problem := judged.marked.task.problem:
        report.remarks.append(f"Task {dossier.id}: {problem}")
    for position, verdict in judged.verdicts.items():
        if verdict.mark is None:
            start, end = judged.sentences[position]
            labels = " and ".join(sorted({vote.label for vote in verdict.votes}))
            report.remarks.append(f"Task {dossier.id}, {start} to {end}: a tie between {labels}, so none counts.")


def _write_lines(out: TextIO, records: Iterable[Mapping[str, Any]]) -> None:
    out.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _corpus_rows(
    gatherer: Gatherer, titles: Counter[str], judged: Judged, dossier: Dossier
) -> Iterator[dict[str, Any]]:
    """A guess goes under its own name, so that nothing that reads `label` can learn from it."""
    titles[dossier.title] += 1
    # One-sentence tasks with one title are the sentences of one document.
    is_repeat = titles[dossier.title] > 1 and gatherer.layout.labelling.spans
    doc = f"{dossier.title} (task {dossier.id})" if is_repeat else dossier.title
    guesses = {one.start: one for one in dossier.guesses}
    for position, (start, end) in enumerate(judged.sentences):
        row: dict[str, Any] = {"doc": doc, "start": start, "end": end, "text": dossier.text[start:end]}
        if (verdict := judged.verdicts.get(position)) and verdict.mark:
            label = as_record(gatherer.labelled(verdict.mark, Status.COUNTS))
            row |= {name: label[name] for name in ("label", "author", "origin")}
        elif start in guesses:
            row |= {"guess": guesses[start].label, "score": guesses[start].score}
        yield row


def _guesser(service: Service, project: Project, progress: Progress) -> Callable[[Judged], list[Guess]]:
    """The best label of each sentence that no person has labelled."""
    from glossator.labelling.corpus import current_corpus
    from glossator.labelling.indexing import index_now

    corpus = current_corpus(service, project.id)
    waiting = corpus.unindexed
    step = 10 if project.layout.labelling.spans else 1000
    for number, entries in enumerate(chunks(waiting, step)):
        progress("indexing", number * step, len(waiting))
        corpus = index_now(service, corpus, entries)

    def guess(judged: Judged) -> list[Guess]:
        entry, text = corpus.entries.get(judged.marked.task.id), judged.marked.text
        if entry is None or corpus.spans(entry) != judged.sentences or len(judged.verdicts) == len(judged.sentences):
            return []
        suggested = zip(judged.sentences, corpus.suggester.suggest(entry.key).sentences, strict=True)
        return [
            Guess(start, end, text[start:end], best.label, round(best.score, 3))
            for position, ((start, end), best) in enumerate(suggested)
            if best.label is not None and position not in judged.verdicts
        ]

    return guess
