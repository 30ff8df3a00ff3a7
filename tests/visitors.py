"""People on the pages, in tests that have no Label Studio."""

import re

from sqlalchemy import select

from glossator.server.app import create_app
from glossator.store.tables import Project
from glossator.studio.client import Person

JSON = {"Accept": "application/json"}


def csrf_of(response):
    return re.search('name="csrf-token" content="(.*?)"', response.text)[1]


def signed_in(service, monkeypatch, user=1):
    """A test client that can open every project in the store, and that sends the CSRF token."""

    def ask_studio(url, token):
        with service.store.session() as session:
            projects = [[project.number, project.created] for project in session.scalars(select(Project))]
        return Person(int(token), f"Annotator {token}", f"{token}@example.com"), projects

    monkeypatch.setattr("glossator.pages.visits._ask_studio", ask_studio)
    monkeypatch.setattr("glossator.pages.visits.studio_url", lambda service: "http://studio.invalid")
    client = create_app(service).test_client()
    assert client.post("/sign-in", data={"token": user, "csrf": csrf_of(client.get("/sign-in"))}).status_code == 303
    client.environ_base["HTTP_X_CSRF_TOKEN"] = csrf_of(client.get("/"))
    return client
