"""One run of the demo, from starting both servers until Ctrl-C."""

import time
from collections.abc import Callable
from pathlib import Path

from glossator.demo.processes import HOST, Login, glossator_server, label_studio
from glossator.demo.samples import prepare_samples
from glossator.review.companion import companion_of
from glossator.service import Service
from glossator.settings import Settings, StudioAccess, keep_secrets
from glossator_models.errors import GlossatorError


def run_demo(program: Path, data_dir: Path, port: int, studio_port: int, say: Callable[[str], None]) -> None:
    service = Service(Settings.load(data_dir, environ={}))
    data_dir = service.settings.data_dir
    login = Login("demo@example.com", **keep_secrets(data_dir / "demo-login.json", "password", "token"))
    studio_url, url = f"http://{HOST}:{studio_port}", f"http://{HOST}:{port}"
    service.settings.save_studio_access(StudioAccess(studio_url, login.token))
    say("Starting Label Studio, which takes about a minute the first time...")
    with (
        label_studio(program, data_dir / "label-studio", studio_port, login) as studio,
        glossator_server(data_dir, port, {}) as server,
    ):
        say("Preparing the sample projects; the sentence encoder is downloaded once...")
        projects = prepare_samples(service, url)
        say("\nGlossator is ready. The samples are fictional and model-written.")
        say("Sign in to Label Studio, open a project and press Label All Tasks.\n")
        for project in projects:
            say(f"  {project.name}: {studio_url}/projects/{project.number}")
            with service.store.session() as session:
                if companion := companion_of(session, project):
                    say(f"    Its review tasks: {studio_url}/projects/{companion.number}")
        say(f"  Email:    {login.email}\n  Password: {login.password}\n")
        say(f"  Glossator's own pages: {url}\n  Token:    {login.token}\n\nPress Ctrl-C to stop.")
        while studio.poll() is None and server.poll() is None:
            time.sleep(0.5)
        raise GlossatorError(f"A server stopped by itself. See the logs in {data_dir}.")
