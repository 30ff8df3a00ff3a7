"""`glossator serve`."""

from pathlib import Path

import click

from glossator.console import data_dir_option, stop_on_terminate, use_one_matrix_thread
from glossator.settings import DEFAULT_PORT


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=DEFAULT_PORT, show_default=True, type=click.IntRange(1, 65535))
@data_dir_option
def command(host: str, port: int, data_dir: Path) -> None:
    """Run the backend and its pages.

    BASIC_AUTH_USER and BASIC_AUTH_PASS set the credentials; otherwise they are generated and kept in the data
    folder. With REDIS_URL, jobs run on `glossator worker`; without, in child processes.
    """
    use_one_matrix_thread()
    from glossator.logs import configure_logs
    from glossator.server.serving import serve
    from glossator.service import Service

    configure_logs()
    stop_on_terminate()
    serve(Service.open(data_dir), host, port)
