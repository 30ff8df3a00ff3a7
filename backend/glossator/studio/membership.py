"""What Label Studio knows of a token's owner: the projects they can open, and the tasks they were served."""

from itertools import count

from glossator.studio.client import Studio
from glossator.studio.messages import read_project


def open_projects(studio: Studio) -> list[list[int]]:
    """Each one's id and creation time."""
    found = []
    for page in count(1):
        listed = studio.call("GET", "/api/projects/", page=page, page_size=100, include="id,created_at")
        found += [[record.id, record.created] for record in map(read_project, listed["results"])]
        if not listed["next"]:
            break
    return found


def streamed_tasks(studio: Studio, project: int) -> list[int]:
    """What "Label All Tasks" has lately served the token's owner, the latest last."""
    return [item["taskId"] for item in studio.call("GET", f"/api/projects/{project}/label-stream-history/")]
