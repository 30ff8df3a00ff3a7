import pytest
from lxml import html

from glossator.labelling.corpus import current_corpus
from glossator.lateral.batches import apply_batch
from glossator.lateral.search import sentence_at
from tests.payloads import run_jobs
from tests.visitors import signed_in


class Manager:
    """Signed in to the pages of project 1, which holds `texts`."""

    def __init__(self, service, caller, monkeypatch, texts):
        self.service = service
        caller.add(*texts)
        assert not run_jobs(service, "index")
        self.project = service.find_project(1)
        self.client = signed_in(service, monkeypatch, user=9)

    def open(self, page):
        response = self.client.get(f"/projects/1/{page}")
        assert response.status_code == 200, response.text
        return html.fromstring(response.text)

    def post(self, path, **form):
        return self.client.post(f"/projects/1/{path}", data=form)

    def read(self, page, part):
        return " ".join(" ".join(self.open(page).get_element_by_id(part).itertext()).split())

    def label_laterally(self, text, label, author):
        corpus = current_corpus(self.service, self.project.id)
        rows = [row for row in range(corpus.index.size) if corpus.index.text(row) == text]
        sentences = [sentence_at(corpus, row) for row in rows]
        return apply_batch(self.service, self.project, label, sentences, author=author).batch.id


@pytest.fixture
def manage(service, caller, monkeypatch):
    return lambda *texts: Manager(service, caller, monkeypatch, texts)
