"""`glossator split`."""

from pathlib import Path

import click

from glossator.console import data_dir_option, print_records, progress_bars

files_argument = click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
)


@click.command()
@files_argument
@data_dir_option  # Splitting caches nothing, but scripts pass the same options to every file command.
def command(files: tuple[Path, ...], data_dir: Path) -> None:
    """Cut documents into sentences.

    Prints doc, start, end and text for each sentence, which makes a corpus for the other commands. doc is the
    path as given. Offsets are code points into the decoded file with its line endings kept or, for Word, PDF
    and HTML, into the extracted text. "-" reads standard input.
    """
    from glossator.files.text import read_text
    from glossator_models.sentences import split_sentences

    with progress_bars() as progress:
        for done, path in enumerate(files, 1):
            text, doc = read_text(path), click.format_filename(path)
            print_records(
                {"doc": doc, "start": start, "end": end, "text": text[start:end]}
                for start, end in split_sentences(text)
            )
            progress("Splitting", done, len(files))
