import pytest

from glossator.studio.templates import read_template
from tests.payloads import Caller


class Clerk(Caller):
    """Plays a revision project."""

    def bring(self, facts, draft):
        task = self.task(len(self.tasks) + 1, draft, facts=facts)
        self.send(self.event("TASKS_CREATED", tasks=[task]))
        return task["id"]

    def submit(self, task, revised, decision="Edit", **options):
        result = [
            {"from_name": "revised", "to_name": "draft", "type": "textarea", "value": {"text": [revised]}},
            {"from_name": "decision", "to_name": "draft", "type": "choices", "value": {"choices": [decision]}},
        ]
        return self.annotate(task, result, **options)

    def revise(self, *loans):
        tasks = [self.bring(loan.facts, loan.draft) for loan in loans]
        for task, loan in zip(tasks, loans, strict=True):
            self.submit(task, loan.view)
        return tasks

    def delete(self, task):
        self.send(self.event("TASKS_DELETED", tasks=[{"id": task}]))

    def start_training(self):
        self.send(self.event("START_TRAINING"))

    def screen(self, task, marked=None):
        """By control: its lines or choices, or for highlights each label with the text at its offsets."""
        shown = {}
        for item in self.predict(task, marked=marked)[0]["result"]:
            value, text = item["value"], self.tasks[task]["data"][item["to_name"]]
            if "labels" in value:
                shown.setdefault(item["from_name"], []).append((*value["labels"], text[value["start"] : value["end"]]))
            else:
                shown[item["from_name"]] = value.get("text") or value["choices"]
        return shown


@pytest.fixture
def clerk(client):
    return Clerk(client, read_template("revision"), field="draft")
