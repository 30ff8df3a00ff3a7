"""The program of a lane's child process: `python -m glossator.jobs.lane LANE DATA_DIR store|rq`."""

import gc
import logging
import os
import sys
from pathlib import Path

from glossator.jobs.children import follow_parent
from glossator.jobs.kinds import Lane
from glossator.jobs.runner import run_next
from glossator.limits import GARBAGE_THRESHOLD
from glossator.logs import configure_logs
from glossator.service import Service
from glossator_models.errors import GlossatorError

log = logging.getLogger("glossator.jobs.lane")

_NICENESS = {Lane.STUDIO: 5, Lane.LABELS: 10, Lane.SLOW: 15}
"""Requests come first when the processors are busy."""


def main(lane: Lane, data_dir: Path, on_rq: bool) -> None:
    woken = follow_parent()
    configure_logs()
    os.nice(_NICENESS[lane])
    gc.set_threshold(GARBAGE_THRESHOLD)
    try:
        service = Service.open(data_dir)
        if on_rq:
            from glossator.jobs.queues import work

            work(service, lane)
            return
        while woken.wait():
            woken.clear()
            while run_next(service, lane):
                pass
    except GlossatorError as error:
        log.warning("the %s lane stopped, and will be started again: %s", lane, error)
    except Exception:
        log.exception("the %s lane stopped, and will be started again", lane)


if __name__ == "__main__":
    main(Lane(sys.argv[1]), Path(sys.argv[2]), sys.argv[3] == "rq")
