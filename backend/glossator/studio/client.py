"""The parts of Label Studio's REST API that we use, in and out as records."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from glossator.records import (
    AnnotationRecord,
    Prediction,
    ProjectRecord,
    Region,
    StoredPrediction,
    TaskRecord,
)
from glossator.studio import messages
from glossator.studio.layout import Layout
from glossator.studio.results import write_prediction, write_regions
from glossator.studio.transport import StudioError, Transport


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    email: str


@dataclass(frozen=True)
class Backend:
    id: int
    url: str
    title: str
    username: str
    model_version: str
    interactive: bool
    connected: bool
    error: str


@dataclass(frozen=True)
class Webhook:
    id: int
    url: str
    headers: Mapping[str, str] = field(repr=False)
    sends_everything: bool


@contextmanager
def unless_status(status: int) -> Iterator[None]:
    """Passes over one refusal: 404 for what is gone, or 409 for what is there already."""
    try:
        yield
    except StudioError as error:
        if error.status != status:
            raise


def _person(user: Mapping[str, Any]) -> Person:
    name = f"{user.get('first_name') or ''} {user.get('last_name') or ''}".strip()
    return Person(user["id"], name or user["email"], user["email"])


def _backend(body: Mapping[str, Any]) -> Backend:
    return Backend(
        id=body["id"],
        url=body["url"].rstrip("/"),
        title=body["title"] or "",
        username=body["basic_auth_user"] or "",
        model_version=body["model_version"] or "",
        interactive=body["is_interactive"],
        connected=body["state"] not in ("DI", "ER"),
        error=body["error_message"] or "",
    )


class Studio(Transport):
    def me(self) -> Person:
        return _person(self.call("GET", "/api/current-user/whoami"))

    def people(self) -> list[Person]:
        return [_person(user) for user in self.call("GET", "/api/users/")]

    def project(self, project: int) -> ProjectRecord | None:
        with unless_status(404):
            return messages.read_project(self.call("GET", f"/api/projects/{project}/"))
        return None

    def create_project(self, title: str, config: str, **fields: Any) -> ProjectRecord:
        body = {"title": title, "label_config": config, **fields}
        return messages.read_project(self.call("POST", "/api/projects/", body))

    def update_project(self, project: int, **fields: Any) -> ProjectRecord:
        return messages.read_project(self.call("PATCH", f"/api/projects/{project}/", fields))

    def delete_project(self, project: int) -> None:
        with unless_status(404):
            self.call("DELETE", f"/api/projects/{project}/")

    def _task_pages(self, project: int, size: int, **params: Any) -> Iterator[Any]:
        # The last page is followed by a 404.
        with unless_status(404):
            for page in count(1):
                listed = self.call("GET", "/api/tasks/", project=project, page=page, page_size=size, **params)
                yield from listed["tasks"]
                if not listed["tasks"] or page * size >= listed["total"]:
                    return

    def task_stamps(self, project: int) -> dict[int, float]:
        """When each task, its annotations or its predictions last changed."""
        return dict(map(messages.read_stamp, self._task_pages(project, 1000, include="id,updated_at")))

    def tasks(self, project: int, ids: Sequence[int]) -> list[TaskRecord]:
        """Those of `ids` that exist, whole. The route for a single task would call our own `/predict`."""
        return list(map(messages.read_task, self._chosen_tasks(project, ids)))

    def results(self, project: int, tasks: Sequence[int]) -> dict[int, list[Any]]:
        """By annotation id, all that the annotations of these tasks hold. The store keeps only what models need."""
        # `include` picks the fields of the annotations too.
        found = self._chosen_tasks(project, tasks, include="id,annotations,result")
        return {one["id"]: one["result"] or [] for task in found for one in task["annotations"]}

    def _chosen_tasks(self, project: int, ids: Sequence[int], **params: Any) -> Iterator[Any]:
        for start in range(0, len(ids), 100):
            query = json.dumps({"selectedItems": {"all": False, "included": list(ids[start : start + 100])}})
            yield from self._task_pages(project, 100, fields="all", resolve_uri=False, query=query, **params)

    def import_tasks(self, project: int, tasks: Sequence[Mapping[str, Any]]) -> list[int]:
        """Create tasks from Label Studio's own JSON form, and return their ids in order."""
        reply = self.call("POST", f"/api/projects/{project}/import", list(tasks), return_task_ids=True)
        ids: list[int] = reply["task_ids"]
        return ids

    def update_task(self, task: int, **fields: Any) -> None:
        self.call("PATCH", f"/api/tasks/{task}/", fields)

    def delete_task(self, task: int) -> None:
        with unless_status(404):
            self.call("DELETE", f"/api/tasks/{task}/")

    def create_annotation(
        self, task: int, layout: Layout, regions: Sequence[Region], author: int | None, unique_id: str
    ) -> AnnotationRecord | None:
        """Safe to retry with the same UUID as `unique_id`: None means that it was made before."""
        body: dict[str, Any] = {"result": write_regions(layout, regions), "unique_id": unique_id}
        if author is not None:
            body["completed_by"] = author
        with unless_status(409):
            return messages.read_annotation(self.call("POST", f"/api/tasks/{task}/annotations/", body))
        return None

    def delete_annotation(self, annotation: int) -> None:
        with unless_status(404):
            self.call("DELETE", f"/api/annotations/{annotation}/")

    def predictions(self, project: int, task: int) -> list[StoredPrediction]:
        """None of another project's, which may have been given the id of a deleted task."""
        # A task that is gone is an invalid filter value.
        with unless_status(400):
            listed = self.call("GET", "/api/predictions/", task=task, task__project=project)
            return [messages.read_prediction(body) for body in listed]
        return []

    def create_prediction(self, task: int, layout: Layout, prediction: Prediction, version: str) -> None:
        with unless_status(400):
            self.call("POST", "/api/predictions/", {"task": task, **write_prediction(layout, prediction, version)})

    def replace_prediction(self, stored: int, layout: Layout, prediction: Prediction, version: str) -> None:
        """In place: an open editor names the prediction's id when it submits, and fails if that is gone."""
        with unless_status(404):
            self.call("PATCH", f"/api/predictions/{stored}/", write_prediction(layout, prediction, version))

    def backends(self, project: int) -> list[Backend]:
        """Oldest first; Label Studio asks only that one. Listing makes it call each `/health` and `/setup`."""
        return sorted(map(_backend, self.call("GET", "/api/ml/", project=project)), key=lambda b: b.id)

    def save_backend(self, backend: int | None, project: int, url: str, title: str, login: tuple[str, str]) -> None:
        body = {
            "project": project,
            "url": url,
            "title": title,
            "is_interactive": True,
            "auth_method": "BASIC_AUTH",
            "basic_auth_user": login[0],
            "basic_auth_pass": login[1],
        }
        self.call(*(("PATCH", f"/api/ml/{backend}") if backend else ("POST", "/api/ml/")), body)

    def delete_backend(self, backend: int) -> None:
        self.call("DELETE", f"/api/ml/{backend}")

    def delete_webhook(self, webhook: int) -> None:
        self.call("DELETE", f"/api/webhooks/{webhook}/")

    def webhooks(self, project: int) -> list[Webhook]:
        return [
            Webhook(
                body["id"],
                body["url"],
                body["headers"],
                body["is_active"] and body["send_payload"] and body["send_for_all_actions"],
            )
            for body in self.call("GET", "/api/webhooks/", project=project)
        ]

    def save_webhook(self, webhook: int | None, project: int, url: str, headers: Mapping[str, str]) -> None:
        switches = {"is_active": True, "send_payload": True, "send_for_all_actions": True}
        body = {"project": project, "url": url, "headers": dict(headers), **switches}
        self.call(*(("PATCH", f"/api/webhooks/{webhook}/") if webhook else ("POST", "/api/webhooks/")), body)
