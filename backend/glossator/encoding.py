"""Choosing the encoder for a command."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from glossator_models.progress import Progress

if TYPE_CHECKING:
    from glossator_models.documents import Document
    from glossator_models.encoders import Encoder

LANGUAGE_SAMPLE = 200

encoder_option = click.option(
    "--encoder",
    metavar="MODEL",
    envvar="GLOSSATOR_ENCODER",
    show_envvar=True,
    help="A sentence-transformers model, by hub name or folder. Default: chosen by the text's language.",
)


def model_cache(data_dir: Path) -> Path:
    """Where exported models and cached vectors live. The server and the commands share it."""
    return data_dir / "encoders"


def corpus_encoder(documents: Sequence["Document"], name: str | None, data_dir: Path, progress: Progress) -> "Encoder":
    """The named encoder, or the default for the documents' language, with its vectors cached."""
    from glossator_models.encoders import cached_encoder, default_encoder
    from glossator_models.sentences import detect_language

    if name is None:
        sentences = [sentence for document in documents for sentence in document.sentences]
        sample = sentences[:: max(1, len(sentences) // LANGUAGE_SAMPLE)]
        name = default_encoder(detect_language("\n".join(sample)))
    return cached_encoder(name, model_cache(data_dir), progress)
