import random

import pytest

from glossator.labelling.corpus import current_corpus
from glossator.lateral.batches import Sentence, apply_batch, undo_batch
from glossator.records import Origin
from glossator.service import Service
from glossator_models.documents import Span
from tests.payloads import run_jobs

LABELS = ["Evidence", "Finding", "Rule"]
NAMES = ["One", "Two", "Three", "Four"]


def sentences(task, edition=0):
    return [f"The witness {name} spoke in case {task} on day {edition * (name == 'Four')}." for name in NAMES]


def state(corpus):
    adrift = {entry.id for entry in corpus.entries.values() if entry.adrift}
    rows = corpus.labels.codes.tolist(), corpus.visible.tolist()
    return rows, corpus.labels.finished, corpus.labels.assisted, corpus.waiting, adrift


@pytest.mark.parametrize("seed", range(2))
def test_a_corpus_kept_up_to_date_equals_one_read_afresh(service, caller, seed):
    chance = random.Random(seed)
    tasks = caller.add(*(" ".join(sentences(task)) for task in (1, 2)))
    project, batches = service.find_project(1), []

    def text(task):
        return caller.tasks[task]["data"]["decision"]

    def annotate(task):
        labels = {sentence: chance.choice(LABELS) for sentence in sentences(task) if sentence in text(task)}
        caller.annotate(task, dict(chance.sample(sorted(labels.items()), 2)), author=chance.choice([1, 2]))

    def label(task):
        quote = chance.choice(sentences(task)[:3])
        sentence = Sentence(task, Span(text(task).index(quote), text(task).index(quote) + len(quote)), quote)
        origin = chance.choice([Origin.LATERAL] * 3 + [Origin.ADJUDICATED])
        batches.append(apply_batch(service, project, chance.choice(LABELS), [sentence], author=1, origin=origin).batch)

    def undo(task):
        if batches:
            undo_batch(service, project, batches.pop(chance.randrange(len(batches))).id, by=1)

    def edit(task):
        caller.send(caller.event("TASKS_CREATED", tasks=[caller.task(task, " ".join(sentences(task, 1)))]))

    def add(task):
        tasks.extend(caller.add(" ".join(sentences(len(tasks) + 1))))

    def index(task):
        assert run_jobs(service, "index", "compact") == []

    index(None)
    for _ in range(40):
        chance.choice([annotate, label, label, label, undo, undo, edit, add, index])(chance.choice(tasks[:3]))
        afresh = Service(service.settings)
        assert state(current_corpus(service, project.id)) == state(current_corpus(afresh, project.id))
        afresh.store.close()
    assert current_corpus(service, project.id).labels.codes.max() >= 0
