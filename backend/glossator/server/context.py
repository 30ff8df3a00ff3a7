"""How a route reaches the service."""

from flask import current_app

from glossator.service import Service


def service() -> Service:
    found: Service = current_app.extensions["glossator"]
    return found
