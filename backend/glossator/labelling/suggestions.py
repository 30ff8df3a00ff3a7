"""What a task opens with: confirmed lateral labels, and the labeller's suggestions with their neighbours."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from glossator.labelling.blind import is_blind
from glossator.labelling.corpus import Corpus, current_corpus
from glossator.labelling.indexing import index_now
from glossator.labelling.marks import Mark, MarkedTask, marked_tasks
from glossator.labelling.verdicts import verdicts
from glossator.records import Origin, Prediction, Region
from glossator.review.offers import unticked
from glossator.service import Service
from glossator.store.facts import People
from glossator.store.tables import Project, Task
from glossator_models.documents import Span
from glossator_models.labeller import Suggestion
from glossator_models.labels import UNLABELLED
from glossator_models.wording import has_words

_QUOTED_CHARACTERS = 160


def predict(service: Service, project: Project, task: Task) -> Prediction:
    corpus = current_corpus(service, project.id)
    entry = corpus.entries.get(task.id)
    if entry is None or not corpus.has_marks:
        return Prediction()
    corpus = index_now(service, corpus, [entry])
    if not (spans := corpus.spans(entry)):
        return Prediction()
    confirmed = dict(_confirmed(service, corpus, task, spans)) if entry.marked else {}
    regions = list(confirmed.values())
    score = 0.0
    if corpus.labels.codes.max() != UNLABELLED:
        found = corpus.suggester.suggest(entry.key)
        score = round(found.score, 4)
        text = task.text(project.layout)
        suggestions = [] if is_blind(corpus.project, task.number) else found.sentences
        with service.store.session() as session:
            refused = unticked(session, corpus, entry)
        for position, suggestion in enumerate(suggestions):
            if (position, suggestion.label) in refused:
                continue
            # Paragraph numbers and ruled lines get a suggestion only where people label their like.
            worded = has_words(text[slice(*spans[position])]) or _has_near_twin(suggestion)
            if suggestion.label is not None and suggestion.confident and worded and position not in confirmed:
                notes = _neighbour_notes(corpus, suggestion)
                label, span = suggestion.label, spans[position]
                regions.append(_region(corpus, text, span, label, Origin.SUGGESTION, suggestion.score, notes))
    # A span of an earlier splitter may cover two of today's sentences.
    return Prediction(sorted(dict.fromkeys(regions), key=lambda region: region.span or (0, 0)), score)


def _has_near_twin(suggestion: Suggestion) -> bool:
    return any(neighbour.score > 0.9 for neighbour in suggestion.neighbours)


def _confirmed(service: Service, corpus: Corpus, task: Task, spans: Sequence[Span]) -> Iterator[tuple[int, Region]]:
    """Batch labels only: a second annotator must not be shown the first one's work."""
    with service.store.session() as session:
        people = People(session)
        found = list(marked_tasks(session, corpus.project, [task.id], batches_only=True))
    for marked in found:
        batched = MarkedTask(task, marked.text, [], marked.marks)
        for position, verdict in verdicts(batched, spans, set(corpus.labels.names)).items():
            # In a tie the latest is shown, with the other beside it, for the annotator to settle.
            mark = verdict.mark or verdict.votes[-1]
            notes = [_vote_note(people, vote) for vote in sorted(verdict.votes, key=lambda vote: vote is not mark)]
            span = mark.span or spans[position]
            yield (
                position,
                _region(corpus, marked.text, span, mark.label, mark.origin, 1.0, notes, mark.batch),
            )


def _vote_note(people: People, mark: Mark) -> str:
    return f"Confirmed as {mark.label} by {people.name(mark.author)} ({mark.origin} label)."


def _neighbour_notes(corpus: Corpus, suggestion: Suggestion) -> list[str]:
    notes = [f"Suggested, {min(suggestion.score, 0.99):.0%} sure. The nearest labelled sentences:"]
    for neighbour in suggestion.neighbours:
        if corpus.shown_codes[neighbour.row] == UNLABELLED:
            continue
        text = " ".join(corpus.index.text(neighbour.row).split())
        quote = text if len(text) <= _QUOTED_CHARACTERS else text[: _QUOTED_CHARACTERS - 1] + "…"
        label, title = corpus.labels.name(neighbour.row), corpus.entry_at(neighbour.row).title
        notes.append(f"\n• {label}, {neighbour.score:.0%} alike, in {title}: “{quote}”")
    return notes


def _region(
    corpus: Corpus,
    text: str,
    span: Span,
    label: str,
    origin: Origin,
    score: float,
    notes: Sequence[str],
    batch: str | None = None,
) -> Region:
    control = corpus.project.layout.labelling
    return Region(
        control=control.name,
        values=(control.label_values[label],),
        span=span if control.spans else None,
        quote=text[span.start : span.end],
        origin=origin,
        batch=batch,
        score=round(score, 3),
        notes=tuple(notes),
        id=sha256(f"{span.start} {span.end}".encode()).hexdigest()[:10],
    )
