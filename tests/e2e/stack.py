"""A real Glossator server, with a real encoder, beside a real Label Studio."""

import sys
from contextlib import ExitStack, suppress

from click.testing import CliRunner
from sqlalchemy import select

from glossator.commands import main
from glossator.demo.processes import glossator_server, running
from glossator.encoding import model_cache
from glossator.service import Service
from glossator.settings import Settings, StudioAccess
from glossator.store.tables import Job
from glossator.studio.client import Studio
from glossator.studio.transport import StudioError
from tests.programs import eventually, free_port


class Stack:
    """`service` and `studio` look at the two sides from the test's own process."""

    def __init__(self, data_dir, label_studio, models, settings=None):
        self.data_dir, self.port, self.settings = data_dir, free_port(), dict(settings or {})
        self.url = f"http://127.0.0.1:{self.port}"
        self.label_studio = label_studio
        self.studio = Studio(StudioAccess(label_studio.url, label_studio.login.token))
        self.service = Service(Settings.load(data_dir, self.settings))
        model_cache(data_dir).symlink_to(models)
        self._processes = ExitStack()

    def start(self):
        self.server = self._processes.enter_context(glossator_server(self.data_dir, self.port, self.settings))
        if "REDIS_URL" in self.settings:
            self.worker = self.start_worker()
        return self

    def start_worker(self, *options):
        command = [sys.executable, "-m", "glossator", "worker", "--data-dir", self.data_dir, *options]
        return self._processes.enter_context(running(command, self.settings, self.data_dir / "worker.log"))

    def stop(self):
        self._processes.close()

    def close(self):
        self.stop()
        # Tests that play Label Studio themselves have projects that the real one does not.
        with suppress(StudioError):
            for project in self.service.projects():
                if (found := self.studio.project(project.number)) and found.created == project.created:
                    self.studio.delete_project(project.number)
        self.service.store.close()

    def run(self, *arguments, succeeds=True):
        """What a `glossator` command prints."""
        environment = {**self.settings, "GLOSSATOR_DATA_DIR": str(self.data_dir), "GLOSSATOR_URL": self.url}
        result = CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)
        assert (result.exit_code == 0) == succeeds, result.output
        return result.output

    def connect(self, *arguments):
        """The project that `glossator connect` sets up."""
        output = self.run("connect", "--url", self.studio.url, "--token", self.label_studio.login.token, *arguments)
        return self.service.find_project(int(output.split("Connected project ")[1].split(",")[0]))

    def add(self, project, *texts):
        tasks = [{"data": {"text": text, "title": f"Decision {number}"}} for number, text in enumerate(texts, 1)]
        return self.studio.import_tasks(project.number, tasks)

    def annotate(self, task, text, labels):
        """Submit labels, given by sentence, through Label Studio's API."""
        values = [
            {"start": text.index(sentence), "end": text.index(sentence) + len(sentence), "labels": [label]}
            for sentence, label in labels.items()
        ]
        result = [{"from_name": "label", "to_name": "text", "type": "labels", "value": value} for value in values]
        return self.studio.call("POST", f"/api/tasks/{task}/annotations/", {"result": result})["id"]

    def settle(self, *kinds, seconds=180):
        """Wait until no job of these kinds is running or owed. Don't name a periodic one."""

        def idle():
            with self.service.store.session() as session:
                jobs = session.scalars(select(Job).where(Job.kind.in_(kinds or ("index", "publish")))).all()
            busy = [(job.kind, job.error) for job in jobs if job.due_at is not None or job.lease_until]
            assert not busy, busy
            return True

        eventually(idle, seconds)
