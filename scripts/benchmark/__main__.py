"""Time Glossator through each of its interfaces, beside the baselines, and print the results as Markdown.

CORPUS is a labelled corpus of a few thousand sentences, from which projects of any size are made up.
Times are 95th percentiles. Run it on a machine that is doing nothing else.
"""

import os
import platform
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from bench import Bench
from made_up import SENTENCES, Author
from projects import Plan

from glossator.files.corpus import read_corpus
from glossator_models.errors import GlossatorError

SECTIONS = ("indexing", "building", "annotating", "lateral", "search", "load", "commands", "revising", "training")
_NEED_CASES = ("revising", "training")
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("corpus", type=_FILE)
@click.option("--only", multiple=True, type=click.Choice(SECTIONS), help="Default: all but the reviser's training.")
@click.option("--sentences", multiple=True, default=[10_000, 500_000], type=click.IntRange(1), help="Project sizes.")
@click.option("--labelled", multiple=True, default=[5, 95], type=click.IntRange(1, 100), help="In percent of tasks.")
@click.option("--task-length", default=SENTENCES, type=click.IntRange(1), help="Sentences; 1 makes a sentence project.")
@click.option("--cases", type=_FILE, help="Cases with a masked sentence, for the reviser's sections.")
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep what is built, for later runs.")
@click.option("--runs", default=20, type=click.IntRange(1), help="Timings of a call; more if it is quick.")
@click.option("--checked", default=10, type=click.IntRange(0), help="Searches per filter to check by a full scan.")
@click.option("--baselines/--no-baselines", default=True, help="The stock libraries take most of the time.")
def main(
    corpus: Path,
    only: tuple[str, ...],
    sentences: tuple[int, ...],
    labelled: tuple[int, ...],
    task_length: int,
    cases: Path | None,
    keep: Path | None,
    runs: int,
    checked: int,
    baselines: bool,
) -> None:
    if cases is None and set(only) & set(_NEED_CASES):
        raise click.UsageError("The reviser's sections need --cases.")
    if min(sentences) < 2 * task_length:
        raise click.UsageError(f"A project needs two tasks: give --sentences of at least {2 * task_length}.")
    try:
        author = Author(read_corpus(corpus).corpus)
    except GlossatorError as error:
        raise click.ClickException(str(error)) from error
    if len(author.names) < 2:
        raise click.UsageError("CORPUS needs sentences of at least two labels.")
    sections = only or [name for name in SECTIONS if name != "training" and (cases or name not in _NEED_CASES)]
    click.echo(f"{os.cpu_count()} processors, {platform.machine()}, load average {os.getloadavg()[0]:.1f} at the start")
    with TemporaryDirectory() as temporary:
        folder = (keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        plans = [Plan(author, folder, size, task_length, share) for size in sorted(sentences) for share in labelled]
        bench = Bench(corpus, author, cases, folder, plans, runs, checked, baselines)
        for section in sections:
            import_module(section).measure(bench)


if __name__ == "__main__":
    main()
