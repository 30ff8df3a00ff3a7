"""Indexing new sentences, from starting a process with an empty cache to its end."""

from collections.abc import Sequence
from pathlib import Path

import stock
from bench import Bench, apart
from report import timed

from glossator.files.corpus import read_corpus
from glossator_models.documents import Document

_SENTENCES = 8000


def measure(bench: Bench) -> None:
    documents = _documents(bench, min(_SENTENCES, bench.plans[-1].sentences))
    sentences = [text for document in documents for text in document.sentences]
    bench.report.heading("Indexing")
    with bench.scratch() as folder:
        ours = timed(apart, _index, documents, folder)
    baseline = timed(apart, stock.index, sentences) if bench.baselines else None
    work = f"Index {len(sentences):,} new sentences ({len(set(sentences)):,} distinct), whole process"
    bench.report.time(work, ours, baseline=baseline, times=5)


def _documents(bench: Bench, size: int) -> list[Document]:
    """The corpus's own, and made-up ones after them if it is too small."""
    real = read_corpus(bench.corpus).corpus.documents
    documents: list[Document] = []
    while size > 0:
        number = len(documents)
        sentences = (real[number] if number < len(real) else bench.author.document(number)).sentences[:size]
        documents.append(Document(str(number), sentences))
        size -= len(sentences)
    return documents


def _index(documents: Sequence[Document], folder: Path) -> None:
    from glossator_models.encoders import default_encoder, load_encoder
    from glossator_models.index import add_documents

    add_documents(folder / "index", documents, load_encoder(default_encoder("en"), folder))
