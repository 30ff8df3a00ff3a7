"""More people in Label Studio, each with an account and a token of their own."""

from uuid import uuid4

import requests

from glossator.settings import StudioAccess
from glossator.studio.client import Studio, unless_status


class Annotator:
    def __init__(self, studio, name):
        """Joins by the invitation link that `studio`'s user can see."""
        link = studio.call("GET", "/api/invite")["invite_url"]
        address = f"{studio.url}/user/signup/?{link.partition('?')[2]}"
        with requests.Session() as browser:
            browser.get(address)
            form = {"email": f"{uuid4().hex[:12]}@example.com", "password": uuid4().hex, "how_find_us": "Other"}
            reply = browser.post(
                address, {**form, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}, allow_redirects=False
            )
            assert reply.status_code == 302
            self.token = browser.get(f"{studio.url}/api/current-user/token").json()["token"]
        self.studio = Studio(StudioAccess(studio.url, self.token))
        self.id = self.studio.me().id
        self.studio.call("PATCH", f"/api/users/{self.id}/", {"first_name": name})

    def next_task(self, project):
        """What the labelling stream gives them, with its predictions; None at the stream's end."""
        with unless_status(404):
            return self.studio.call("GET", f"/api/projects/{project}/next/")
        return None

    def submit(self, task, labels, seconds=60):
        """`labels` go by span. As in the editor, a suggestion that has the wanted label is submitted as it came."""
        prediction = task["predictions"][0] if task["predictions"] else {"id": None, "result": []}
        offered = {
            (item["value"]["start"], item["value"]["end"], *item["value"]["labels"]): item
            for item in prediction["result"]
            if item["from_name"] == "label"
        }
        result = [
            offered.get((start, end, label))
            or {
                "from_name": "label",
                "to_name": "text",
                "type": "labels",
                "value": {"start": start, "end": end, "labels": [label]},
            }
            for (start, end), label in labels.items()
        ]
        body = {"result": result, "lead_time": seconds, "parent_prediction": prediction["id"]}
        self.studio.call("POST", f"/api/tasks/{task['id']}/annotations/", body)
