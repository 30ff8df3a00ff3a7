"""Serving the application with Waitress, beside the dispatcher of jobs."""

import ctypes
import gc
import logging
import platform
import sys
import threading
from contextlib import suppress

from waitress import create_server

from glossator.jobs.dispatcher import dispatching
from glossator.limits import GARBAGE_THRESHOLD, REQUEST_BYTES
from glossator.server.app import create_app
from glossator.service import Service
from glossator.studio.layout import Kind
from glossator_models.errors import GlossatorError, InputError

log = logging.getLogger(__name__)

_THREADS = 32
"""Well above the number of annotators, so that health checks and events never queue behind predictions."""

_M_ARENA_MAX = -8


def serve(service: Service, host: str, port: int) -> None:
    """Until interrupted."""
    _share_one_heap()
    try:
        server = create_server(
            create_app(service),
            host=host,
            port=port,
            threads=_THREADS,
            max_request_body_size=REQUEST_BYTES,
            ident="",
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port.") from error
    # A request gives up the interpreter at each of its dozens of queries, and beside a long prediction it would wait
    # the default 5 ms to get it back each time.
    sys.setswitchinterval(0.0005)
    gc.set_threshold(GARBAGE_THRESHOLD)
    threading.Thread(target=_warm_up, args=(service,), daemon=True).start()
    with dispatching(service):
        log.info("serving on http://%s:%d", host, port)
        server.run()


def _share_one_heap() -> None:
    """glibc gives each thread a heap of its own, where every prediction's arrays are paged in anew, and then kept."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _warm_up(service: Service) -> None:
    """Load the methods and each project's labels before the first annotator asks."""
    from glossator.labelling.corpus import current_corpus
    from glossator_models.similar import prepare_search

    with suppress(GlossatorError):
        for project in service.projects():
            if project.layout.kind is Kind.SENTENCES:
                prepare_search(current_corpus(service, project.id).index)
