"""The command-line options that set a project's `ProjectOptions`."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Function = TypeVar("Function", bound=Callable[..., Any])


def project_options(function: Function) -> Function:
    share = click.FloatRange(0, 1)
    options = [
        click.option("--encoder", help="A sentence-transformers name or folder. Default: by the documents' language."),
        click.option("--precision", type=share, help="The share of suggestions that should be right. Default: 0.8."),
        click.option("--blind-share", type=share, help="The share of documents served without suggestions."),
        click.option("--double-share", type=share, help="The share of those that two annotators label."),
        click.option("--pages-url", help="Glossator's address in people's browsers, if not the backend URL."),
    ]
    for option in reversed(options):
        function = option(function)
    return function
