"""Turning an exception into what a caller is told."""

import logging

from flask import request
from werkzeug.exceptions import HTTPException

from glossator.store.database import UnknownProjectError
from glossator_models.errors import GlossatorError, InputError

log = logging.getLogger(__name__)


def describe_error(error: Exception) -> tuple[str, int]:
    """What to tell a caller, and with which status. Never a traceback."""
    if isinstance(error, HTTPException):
        limit = f" The limit is {request.max_content_length:,} bytes." if error.code == 413 else ""
        return f"{error.description}{limit}", error.code or 500
    if isinstance(error, InputError | UnknownProjectError):
        return str(error), 400 if isinstance(error, InputError) else 404
    fields = {"fields": {"route": request.endpoint}}
    if isinstance(error, GlossatorError):
        log.warning("request failed: %s", error, extra=fields)
        return str(error), 503
    log.error("request failed", exc_info=error, extra=fields)
    return "Glossator failed unexpectedly. Its log says where.", 500
