"""The command-line options that set a project's `ProjectOptions`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Function = TypeVar("Function", bound=Callable[..., Any])


def _encoder(context: click.Context, _parameter: click.Parameter, name: str | None) -> str | None:
    """Loaded once now, so that a wrong name fails here and not later in a job."""
    if name is None:
        return None
    from glossator.encoding import model_cache
    from glossator_models.encoders import load_encoder

    # The server has another working directory.
    name = str(Path(name).resolve()) if Path(name).is_dir() else name
    return load_encoder(name, model_cache(context.params["data_dir"])).name


def project_options(function: Function) -> Function:
    share = click.FloatRange(0, 1)
    options = [
        click.option(
            "--encoder",
            callback=_encoder,
            help="A sentence-transformers name or folder. Default: by the documents' language.",
        ),
        click.option("--precision", type=share, help="The share of suggestions that should be right. Default: 0.8."),
        click.option("--blind-share", type=share, help="The share of documents served without suggestions."),
        click.option("--double-share", type=share, help="The share of those that two annotators label."),
        click.option(
            "--pages-url",
            envvar="GLOSSATOR_PAGES_URL",
            help="Glossator's address in people's browsers, if not the backend URL.",
        ),
    ]
    for option in reversed(options):
        function = option(function)
    return function
