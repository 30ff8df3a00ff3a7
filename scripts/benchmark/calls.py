"""Label Studio's calls to the backend, over HTTP. Each is timed from its first byte to its answer's last."""

import json
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import httpx
from made_up import MadeUp

CREATED = datetime(2026, 1, 1, tzinfo=UTC)


class Answer(NamedTuple):
    seconds: float
    content: bytes

    def json(self) -> Any:
        return json.loads(self.content)


def timed_call(http: httpx.Client, path: str, body: Any = None, **query: Any) -> Answer:
    content = None if body is None else json.dumps(body).encode()
    headers = {"Accept": "application/json", "Content-Type": "application/json"}
    began = time.perf_counter()
    response = http.request("GET" if body is None else "POST", path, content=content, params=query, headers=headers)
    seconds = time.perf_counter() - began
    if not response.is_success:
        raise RuntimeError(f"{path} answered {response.status_code}: {response.text[:300]}")
    return Answer(seconds, response.content)


def project_of(number: int, config: str) -> dict[str, Any]:
    times = {"created_at": CREATED.isoformat(), "updated_at": CREATED.isoformat()}
    return {"id": number, "title": "Benchmark", "label_config": config, **times}


def task_of(document: MadeUp) -> dict[str, Any]:
    data = {"text": document.text, "title": f"Document {document.number}"}
    return {"id": document.number, "data": data, "updated_at": CREATED.isoformat()}


class Caller:
    """Plays one project."""

    def __init__(self, http: httpx.Client, number: int, config: str) -> None:
        self._http, self.number, self.config = http, number, config
        self._name = f"{number}.{int(CREATED.timestamp())}"
        self.project = project_of(number, config)

    def health(self) -> Answer:
        return timed_call(self._http, "/health")

    def setup(self) -> Answer:
        return timed_call(self._http, "/setup", {"project": self._name, "schema": self.config})

    def predict(self, tasks: Sequence[dict[str, Any]], marked: list[Any] | None = None) -> Answer:
        params = {"context": marked and {"result": marked}}
        body = {"project": self._name, "label_config": self.config, "tasks": tasks, "params": params}
        return timed_call(self._http, "/predict", body)

    def event(self, action: str, **content: Any) -> Answer:
        return timed_call(self._http, "/webhook", {"action": action, "project": self.project, **content})

    def add(self, documents: Sequence[MadeUp]) -> Answer:
        return self.event("TASKS_CREATED", tasks=[task_of(document) for document in documents])

    def annotate(self, document: MadeUp) -> Answer:
        return self.event("ANNOTATION_CREATED", annotation=self._annotation(document), task=task_of(document))

    def annotate_all(self, documents: Sequence[MadeUp]) -> Answer:
        """As an import of labelled documents announces them."""
        annotations, tasks = list(map(self._annotation, documents)), list(map(task_of, documents))
        return self.event("ANNOTATIONS_CREATED", annotation=annotations, task=tasks)

    def _annotation(self, document: MadeUp) -> dict[str, Any]:
        result = [
            region(document, start, end, label)
            if "<Choices" not in self.config
            else {"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": [label]}}
            for start, end, label in document.labels
        ]
        now = datetime.now(UTC).isoformat()
        times = {"created_at": now, "updated_at": now, "lead_time": 60.0}
        return {"id": document.number, "task": document.number, "completed_by": 1, "result": result, **times}


def region(document: MadeUp, start: int, end: int, label: str, control: str = "label") -> dict[str, Any]:
    value = {"start": start, "end": end, "text": document.text[start:end], "labels": [label]}
    return {"id": f"r{start}", "from_name": control, "to_name": "text", "type": "labels", "value": value}
