"""Requests shaped as Label Studio 1.23 sends them, and a stand-in that sends them to the application."""

from datetime import UTC, datetime, timedelta
from itertools import count

from sqlalchemy import update

from glossator.jobs.kinds import KINDS
from glossator.jobs.runner import run_next
from glossator.store.tables import Job

CONFIG = (
    '<View><Labels name="role" toName="body"><Label value="Evidence"/><Label value="Finding"/>'
    '<Label value="Rule"/></Labels><Text name="body" value="$decision"/></View>'
)
CREATED = datetime(2026, 5, 1, 9, tzinfo=UTC)
_clock = count(1)


def now():
    """Later at every call."""
    return (CREATED + timedelta(seconds=next(_clock))).isoformat()


def span(text, sentence, label, control="role", **extra):
    start = text.index(sentence)
    value = {"start": start, "end": start + len(sentence), "text": sentence, "labels": [label]}
    return {"from_name": control, "to_name": "body", "type": "labels", "value": value, **extra}


def run_jobs(service, *kinds):
    """Run what is owed of these kinds (default: the labeller's), without waiting out delays."""
    kinds = kinds or ("index", "compact", "learn")
    for _ in range(3):
        with service.store.session() as session:
            session.execute(update(Job).where(Job.kind.not_in(kinds)).values(not_before=1e12))
            owed = update(Job).where(Job.kind.in_(kinds), Job.due_at.is_not(None))
            session.execute(owed.values(due_at=0, not_before=0))
        while any(run_next(service, lane) for lane in {KINDS[kind].lane for kind in kinds}):
            pass
    with service.store.session() as session:
        return [job.error for job in session.query(Job).filter(Job.kind.in_(kinds)) if job.error]


class Caller:
    """Plays one Label Studio project against the Flask application."""

    def __init__(self, client, config=CONFIG, number=1, field="decision", created=CREATED):
        self.client, self.config, self.number, self.field, self.created = (
            client,
            config,
            number,
            field,
            created,
        )
        self.tasks = {}
        self._annotations = count(1)

    @property
    def name(self):
        return f"{self.number}.{int(self.created.timestamp())}"

    def event(self, action, **content):
        project = {"id": self.number, "title": "Appeals", "label_config": self.config, "updated_at": now()}
        return {"action": action, "project": {**project, "created_at": self.created.isoformat()}, **content}

    def send(self, event):
        response = self.client.post("/webhook", json=event)
        assert response.status_code == 200, response.json
        return event

    def task(self, number, text, **data):
        self.tasks[number] = {"id": number, "data": {self.field: text, **data}, "updated_at": now()}
        return self.tasks[number]

    def add(self, *texts):
        tasks = [self.task(len(self.tasks) + 1, text) for text in texts]
        self.send(self.event("TASKS_CREATED", tasks=tasks))
        return [task["id"] for task in tasks]

    def annotation_event(self, task, result, number=None, author=1, **extra):
        """`result` is a result list, or a dict of labels by sentence. With `number`, it is an update."""
        if isinstance(result, dict):
            result = [span(self.tasks[task]["data"][self.field], *labelled) for labelled in result.items()]
        annotation = {"id": number or next(self._annotations), "task": task, "completed_by": author}
        annotation |= {"result": result, "created_at": now(), "updated_at": now(), **extra}
        action = "ANNOTATION_UPDATED" if number else "ANNOTATION_CREATED"
        return self.event(action, annotation=annotation, task=self.tasks[task])

    def annotate(self, task, result, **options):
        return self.send(self.annotation_event(task, result, **options))["annotation"]["id"]

    def predict(self, *tasks, marked=None):
        body = {
            "project": self.name,
            "label_config": self.config,
            "tasks": [self.tasks[task] if isinstance(task, int) else task for task in tasks],
            "params": {"context": None if marked is None else {"result": marked}},
        }
        response = self.client.post("/predict", json=body)
        assert response.status_code == 200, response.json
        return response.json["results"]

    def suggested(self, task):
        """The labels that a task opens with, by the text at their offsets."""
        text = self.tasks[task]["data"][self.field]
        values = [item["value"] for item in self.predict(task)[0]["result"]]
        return {text[value["start"] : value["end"]]: value["labels"][0] for value in values}
