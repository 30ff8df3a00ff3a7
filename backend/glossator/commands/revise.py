"""`glossator revise`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from glossator.console import data_dir_option, print_records, progress_bars
from glossator_models.errors import InputError


@click.command()
@click.argument("drafts", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder that `train-reviser` wrote. Without it, proposals are drawn from the facts alone.",
)
@data_dir_option
def command(drafts: Path, model: Path | None, data_dir: Path) -> None:
    """Propose the sentence that each draft lacks.

    DRAFTS has `id`, `facts`, `draft` and, optionally, `position`, an offset in the draft. Each gets one line:
    `id`, `sentence`, `position`, `support` (offsets in the facts), `alternatives`, `missing` (the probability
    that anything is), `suggested` and `unsupported` (the draft's amounts and dates that the facts lack).
    """
    from glossator.files.cases import read_drafts
    from glossator_models.artefacts import has_artefact
    from glossator_models.revision.reviser import Reviser

    rows = read_drafts(drafts)
    if model and not has_artefact(model):
        raise InputError(f"{model} holds no reviser. Make one with `glossator train-reviser CASES --out {model}`.")
    reviser = Reviser.load(model) if model else Reviser.untrained()

    def revisions() -> Iterator[dict[str, Any]]:
        with progress_bars() as progress:
            for done, row in enumerate(rows, 1):
                yield {"id": row.id, **asdict(reviser.revise(row.facts, row.draft, row.position))}
                progress("Revising", done, len(rows))

    print_records(revisions())
