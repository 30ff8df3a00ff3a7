"""Time similar-sentence search in a large index, with each filter, and measure its recall against a full scan.

    python scripts/search_benchmark.py CORPUS 500000

CORPUS is a labelled corpus of a few thousand sentences. Each made-up document follows one of its documents: a
made-up sentence splices the real one with two others, and its vector mixes theirs in the same proportions.
"""

import resource
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, SupportsFloat

import click
import numpy as np

from glossator.console import data_dir_option, print_records, progress_bars
from glossator.encoding import corpus_encoder
from glossator.files.corpus import read_corpus
from glossator_models.documents import Document, LabelledCorpus, Vectors
from glossator_models.encoders import Encoder
from glossator_models.index import SentenceIndex, add_documents, compact
from glossator_models.index.texts import Rows
from glossator_models.labels import Labels
from glossator_models.similar import prepare_search, similar_sentences
from glossator_models.similar.corpus import learn_beliefs
from glossator_models.similar.lens import unit

TOP = 20
SLICE_ROWS = 4_000
VERBATIM = 0.13


class Mixer:
    """Makes up documents, and is the encoder of their sentences."""

    name = "mixtures"

    def __init__(self, corpus: LabelledCorpus, encoder: Encoder) -> None:
        self.sources: dict[str, Rows] = {}
        self._documents = corpus.documents
        self._texts = [text for document in corpus.documents for text in document.sentences]
        self._starts = np.cumsum([0, *(len(document.sentences) for document in corpus.documents)])
        self._vectors = encoder.encode(self._texts)
        self._centre = self._vectors.mean(axis=0)
        self._made: dict[str, Vectors] = {}
        self._random = np.random.default_rng(0)

    def encode(self, sentences: Sequence[str]) -> Vectors:
        return np.array([self._made[text] for text in sentences])

    def slices(self, size: int) -> Iterator[list[Document]]:
        numbers = count()
        while size > 0:
            self._made.clear()
            documents: list[Document] = []
            while (rows := sum(len(document.sentences) for document in documents)) < min(SLICE_ROWS, size):
                documents.append(self._document(next(numbers)))
            size -= rows
            yield documents

    def _document(self, number: int) -> Document:
        model = number % len(self._documents)
        rows = self.sources[str(number)] = np.arange(*self._starts[model : model + 2])
        parents = np.column_stack([rows, self._random.integers(len(self._texts), size=(len(rows), 2))])
        own = np.where(self._random.random(len(rows)) < VERBATIM, 1, self._random.uniform(0.35, 0.9, len(rows)))
        shares = np.column_stack([own, (1 - own) / 2, (1 - own) / 2])
        mixed = np.einsum("rp,rpd->rd", np.sqrt(shares), self._vectors[parents] - self._centre)
        texts = [" ".join(map(self._piece, *row)).strip() for row in zip(parents, shares, strict=True)]
        self._made.update(zip(texts, unit((mixed + self._centre).astype(np.float32)), strict=True))
        return Document(str(number), texts)

    def _piece(self, row: int, share: float) -> str:
        words = self._texts[row].split()
        length = round(share * len(words))
        start = self._random.integers(len(words) - length + 1)
        return " ".join(words[start : start + length])


def timed(clock: Callable[[], float], work: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    start = clock()
    return work(*arguments, **options), clock() - start


def report(name: str, seconds: Sequence[float], **figures: SupportsFloat) -> None:
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    rounded = {key: round(float(value), 4) for key, value in figures.items()}
    print_records([{"search": name, "median_ms": round(median, 1), "p95_ms": round(slow, 1), **rounded}])


def filters(index: SentenceIndex, beliefs: Vectors) -> dict[str, Callable[[int], dict[str, Any]]]:
    """By name, the options of a search from a row."""
    chance = np.random.default_rng(0).random(index.size)
    rows = np.arange(index.size)
    starts = index.document_bounds(rows)[0]

    def word(row: int, pick: Callable[..., str]) -> str:
        return pick(index.text(row * 7 % index.size).split() or ["a"], key=len)

    return {
        "no filter": lambda row: {},
        "with labels": lambda row: {"beliefs": beliefs},
        "with labels, distinct": lambda row: {"beliefs": beliefs, "distinct": True},
        "half excluded": lambda row: {"beliefs": beliefs, "allowed": chance < 0.5},
        "95% excluded": lambda row: {"beliefs": beliefs, "allowed": chance < 0.05},
        "its own label excluded": lambda row: {"beliefs": beliefs, "allowed": beliefs @ beliefs[row] < 0.1},
        "one document": lambda row: {"beliefs": beliefs, "allowed": starts == starts[row]},
        "containing a long word": lambda row: {"beliefs": beliefs, "containing": word(row, max)},
        "containing a short word": lambda row: {"beliefs": beliefs, "containing": word(row, min)},
    }


def measure_annoy(index: SentenceIndex, queries: Rows, clock: Callable[[], float]) -> None:
    """One source of candidates on its own, against the plain cosine."""
    vectors = index.vectors(queries)
    exact = index.digests(index.nearest(vectors, TOP)[0].ravel()).reshape(len(queries), TOP)
    runs = [timed(clock, index.roughly_nearest, vector, 4 * TOP) for vector in vectors]
    recall = [np.isin(best, index.digests(found)) for (found, _), best in zip(runs, exact, strict=True)]
    report("cosine only, Annoy", [seconds for _, seconds in runs], recall=np.mean(recall))
    report("cosine only, scan", [timed(clock, index.nearest, vector[None], TOP)[1] for vector in vectors[:10]])


def measure_similar(
    index: SentenceIndex, queries: Rows, checked: int, codes: Rows, beliefs: Vectors, clock: Callable[[], float]
) -> None:
    """Recall counts a row that ties with the full scan's last as found."""
    for name, options in filters(index, beliefs).items():
        runs = [timed(clock, similar_sentences, index, row, TOP, **options(row)) for row in queries.tolist()]
        recall, complete, gain = [], [], []
        for row, (found, _) in zip(queries[:checked].tolist(), runs, strict=False):
            exact = similar_sentences(index, row, TOP, exhaustive=True, **options(row))
            complete.append(len(found) == len(exact))
            recall += [score >= exact[-1].score for _, score in found]
            ours, theirs = (sum(codes[other] == codes[row] for other, _ in rows) for rows in (found, exact))
            gain.append((ours - theirs) / TOP)
        figures = {"recall": recall, "complete": complete, "precision_minus_scan": gain}
        report(name, [seconds for _, seconds in runs], **{key: np.mean(values) for key, values in figures.items()})


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("size", type=click.IntRange(min=1))
@click.option("--queries", default=200, show_default=True, help="Timed searches per filter.")
@click.option("--checked", default=30, show_default=True, help="How many of them to check by a full scan.")
@click.option("--cpu-time", is_flag=True, help="Time by the processor's clock, for a busy machine.")
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the index in this folder, for the next run.")
@data_dir_option
def main(
    corpus: Path, size: int, queries: int, checked: int, cpu_time: bool, keep: Path | None, data_dir: Path
) -> None:
    clock = time.process_time if cpu_time else time.perf_counter
    real = read_corpus(corpus).corpus
    labels = Labels.from_names(real.labels)
    with TemporaryDirectory() as scratch, progress_bars() as progress:
        encoder = corpus_encoder(real.documents, None, data_dir, progress)
        small = SentenceIndex.from_documents(real.documents, encoder, progress)
        taught = np.isin(np.arange(small.size), [row for key in small.keys[::5] for row in small.rows(key)])
        learnt = learn_beliefs(small, Labels(labels.names, np.where(taught, labels.codes, -1)), progress)
        if learnt is None:
            raise click.UsageError("CORPUS needs labels.")
        folder, mixer, building = keep or Path(scratch), Mixer(real, encoder), 0.0
        for documents in mixer.slices(size):
            building += timed(clock, add_documents, folder, documents, mixer)[1] + timed(clock, compact, folder)[1]
            progress("Building", min(sum(map(len, mixer.sources.values())), size), size)
        index = SentenceIndex.open(folder)
        first_search = timed(clock, prepare_search, index)[1]
        sources = np.concatenate([mixer.sources[key] for key in index.keys])
        # Made-up sentences are less alike than copies of one, and their beliefs should be too.
        beliefs = learnt[sources] * np.random.default_rng(0).uniform(0.8, 1, (index.size, 1)).astype(np.float32)
        rows = np.random.default_rng(1).integers(index.size, size=queries)
        measure_annoy(index, rows, clock)
        measure_similar(index, rows, checked, labels.codes[sources], beliefs, clock)
        summary = {
            "sentences": index.size,
            "segments": len(index.segments),
            "build_s": round(building, 1),
            "first_search_s": round(first_search, 1),
            "disk_mb": sum(path.stat().st_size for path in folder.rglob("*")) >> 20,
            "peak_memory_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10,
        }
        print_records([summary])


if __name__ == "__main__":
    main()
