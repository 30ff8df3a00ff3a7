"""Which projects a token can open."""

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
