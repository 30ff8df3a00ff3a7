"""The `--plot` option of the measuring commands."""

from pathlib import Path

import click


class PlotFile(click.Path):
    """Checked when the command starts, so that a slip in the name does not cost a long run."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, writable=True)

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(str(super().convert(str(value), param, ctx)))
        if path.suffix.lower() not in (".png", ".svg", ".pdf") or not path.parent.is_dir():
            self.fail(f"Give a .png, .svg or .pdf file in a folder that exists, not {path}.", param, ctx)
        return path
