"""`glossator doctor`."""

from pathlib import Path

import click

from glossator.console import data_dir_option

_MARKS = {True: ("ok  ", "green"), False: ("FAIL", "red"), None: ("note", "yellow")}


@click.command()
@click.option("--project", "number", type=int, metavar="ID", help="Default: every connected project.")
@click.option("--backend-url", envvar="GLOSSATOR_URL", help="Where `glossator serve` listens. Default: as connected.")
@data_dir_option
def command(number: int | None, backend_url: str | None, data_dir: Path) -> None:
    """Test both directions between Glossator and Label Studio, and name the fix for each fault."""
    from glossator.doctor import examine
    from glossator.service import Service
    from glossator.wiring import known_address

    service = Service.open(data_dir)
    connected = [project for project in service.projects() if not project.parent_id]
    projects = connected if number is None else [service.find_project(number)]
    failed = False
    for finding in examine(service, projects, (backend_url or known_address(service, number)).rstrip("/")):
        mark, colour = _MARKS[finding.ok]
        click.echo(f"{click.style(mark, fg=colour)} {finding.message}")
        failed |= finding.ok is False
    if failed:
        raise SystemExit(1)
