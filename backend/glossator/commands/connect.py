"""`glossator connect`."""

import re
from pathlib import Path
from typing import Any

import click

from glossator.console import data_dir_option
from glossator.project_options import project_options
from glossator.settings import DEFAULT_PORT, StudioAccess
from glossator.studio.templates import TEMPLATES


@click.command()
@click.option("--url", envvar="LABEL_STUDIO_URL", show_envvar=True, help="Label Studio's address.")
@click.option("--token", envvar="LABEL_STUDIO_API_KEY", show_envvar=True, help="A personal or legacy token.")
@click.option("--project", "number", type=int, metavar="ID", help="A project that exists, by the id in its address.")
@click.option("--labels", multiple=True, help='For a new project: "Evidence,Finding", or "Reasoning > Finding,...".')
@click.option("--template", type=click.Choice(TEMPLATES), help="Default: documents, or taxonomy for a label tree.")
@click.option("--title", default="Glossator", show_default=True, help="A new project's title.")
@click.option(
    "--backend-url",
    envvar="GLOSSATOR_URL",
    show_envvar=True,
    help=f"Where Label Studio reaches `glossator serve`. Default: as connected, or http://127.0.0.1:{DEFAULT_PORT}.",
)
@click.option("--no-backend", is_flag=True, help="Add only the webhook: the project's own backend forwards to us.")
@click.option(
    "--if-none", is_flag=True, help="For start-up scripts: if a project is connected, only renew credentials."
)
@click.option("--review/--no-review", default=None, help="Keep a companion project of review tasks. Default: yes.")
@click.option("--keep-config", is_flag=True, help='Add no "Find similar" and no link to the labelling config.')
@project_options
@data_dir_option
def command(
    url: str | None,
    token: str | None,
    number: int | None,
    labels: tuple[str, ...],
    template: str | None,
    title: str,
    backend_url: str | None,
    no_backend: bool,
    if_none: bool,
    keep_config: bool,
    data_dir: Path,
    **options: Any,
) -> None:
    """Set up a Label Studio project, new or existing, to work with the running server.

    Once that has worked, the URL and token are kept in the data folder, for the server and for later commands.
    """
    from glossator.connecting import connect, keep_access, renew_credentials
    from glossator.review.companion import companion_of
    from glossator.service import Service
    from glossator.studio.client import Studio
    from glossator.studio.templates import make_config
    from glossator.wiring import known_address

    names = [name for listed in labels for name in re.split("[,，]", listed) if name.strip()]
    config = make_config(template, names) if names or template else None
    service = Service.open(data_dir)
    saved = service.settings.studio_access()
    url = (url or (saved.url if saved else click.prompt("Label Studio's URL"))).rstrip("/")
    token = token or (saved.token if saved and saved.url == url else click.prompt("Token", hide_input=True))
    access = StudioAccess(url, token.strip())
    studio = Studio(access)
    studio.me()
    if if_none and (connected := [project for project in service.projects() if project.backend_url]):
        for project in connected:
            renew_credentials(service, studio, project)
        click.echo("A project is connected already.")
        return
    project = connect(
        service,
        studio,
        backend_url=backend_url or known_address(service, number),
        number=number,
        config=config,
        title=title,
        options=options,
        backend=not no_backend,
        keep_config=keep_config,
    )
    keep_access(service, access, project)
    click.echo(f"Connected project {project.number}, {project.name}: {url}/projects/{project.number}")
    with service.store.session() as session:
        if companion := companion_of(session, project):
            click.echo(f"Its review tasks: {url}/projects/{companion.number}")
