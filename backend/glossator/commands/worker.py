"""`glossator worker`."""

import time
from contextlib import closing, suppress
from pathlib import Path

import click

from glossator.console import data_dir_option, stop_on_terminate, use_one_matrix_thread
from glossator.jobs.kinds import Lane


@click.command()
@click.option(
    "--lane",
    "lanes",
    multiple=True,
    type=click.Choice([lane.value for lane in Lane]),
    help="Serve only this lane; may be repeated. Default: all, each in a process of its own.",
)
@click.option("--check", is_flag=True, help="Only test that Redis and the store answer; for health checks.")
@data_dir_option
def command(lanes: tuple[str, ...], check: bool, data_dir: Path) -> None:
    """Run jobs from RQ. Needs REDIS_URL, and the server's data folder and database."""
    use_one_matrix_thread()
    from glossator.jobs.children import ChildProcesses
    from glossator.jobs.queues import RedisQueues
    from glossator.service import Service

    settings = Service.open(data_dir).settings
    if not settings.redis_url:
        raise click.UsageError("Set REDIS_URL. Without Redis, `glossator serve` runs the jobs itself.")
    with closing(RedisQueues(settings.redis_url)) as queues:
        if check:
            queues.wake(Lane.STUDIO, 0)
            return
    stop_on_terminate()
    with suppress(KeyboardInterrupt), closing(ChildProcesses(settings.data_dir, on_rq=True)) as children:
        while True:
            for lane in map(Lane, lanes or Lane):
                children.wake(lane, 1)
            time.sleep(1)
