"""Time encoding and masking beside the stock libraries. Every run starts with an empty Glossator cache.

python scripts/benchmark_encoding.py index CORPUS [--count 8000]     whole process, against stock E5 and Annoy
python scripts/benchmark_encoding.py document CORPUS [--count 300]   with both models loaded
python scripts/benchmark_encoding.py drafts CASES [--count 10]       whole process, against bert-score per case
"""

import argparse
import json
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Rows = list[dict[str, Any]]
Work = Callable[[], object]


def stock_document(rows: Rows, folder: Path) -> Callable[[], Any]:
    from sentence_transformers import SentenceTransformer

    from glossator_models.encoders.hub import model_files

    model = SentenceTransformer(str(model_files("intfloat/e5-small-v2")))
    return lambda: model.encode([row["text"] for row in rows])


def our_document(rows: Rows, folder: Path) -> Work:
    from glossator_models.encoders import default_encoder, load_encoder

    encoder = load_encoder(default_encoder("en"), folder)
    return lambda: encoder.encode([row["text"] for row in rows])


def stock_index(rows: Rows, folder: Path) -> None:
    from annoy import AnnoyIndex

    vectors = stock_document(rows, folder)()
    index = AnnoyIndex(vectors.shape[1], "angular")
    for row, vector in enumerate(vectors):
        index.add_item(row, vector)
    index.build(50)


def our_index(rows: Rows, folder: Path) -> None:
    from glossator_models.documents import Document
    from glossator_models.encoders import default_encoder, load_encoder
    from glossator_models.index import add_documents

    groups = groupby(rows, lambda row: row["doc"])
    documents = [Document(str(key), [row["text"] for row in group]) for key, group in groups]
    add_documents(folder / "index", documents, load_encoder(default_encoder("en"), folder))


def stock_drafts(rows: Rows, folder: Path) -> list[list[int]]:
    import bert_score

    from glossator_models.encoders.hub import model_files
    from glossator_models.sentences import split_sentences

    model, masks = str(model_files("google-bert/bert-base-chinese")), []
    for row in rows:
        pairs = list(product(split_sentences(row["view"]), split_sentences(row["facts"])))
        views = [row["view"][start:end] for (start, end), _ in pairs]
        facts = [row["facts"][start:end] for _, (start, end) in pairs]
        f1 = bert_score.score(views, facts, model_type=model, num_layers=8)[2]
        masks.append(list(pairs[f1.argmax()][0]))
    return masks


def our_drafts(rows: Rows, folder: Path) -> list[list[int]]:
    from glossator_models.revision.cases import Case
    from glossator_models.revision.masking import mask_views

    cases = mask_views([Case(row["id"], row["facts"], row["view"]) for row in rows], folder)
    return [list(case.masked or ()) for case in cases]


def timed(job: Callable[[Rows, Path], Any], rows: Rows) -> tuple[float, float, Any]:
    """Wall and CPU seconds, imports included. If the job returns the work to do, only that is timed."""
    with TemporaryDirectory() as folder:
        wall, cpu = time.perf_counter(), time.process_time()
        result = job(rows, Path(folder))
        if callable(result):
            wall, cpu = time.perf_counter(), time.process_time()
            result()
            result = None
        return time.perf_counter() - wall, time.process_time() - cpu, result


def main() -> None:
    jobs = {
        "index": (8000, stock_index, our_index),
        "document": (300, stock_document, our_document),
        "drafts": (10, stock_drafts, our_drafts),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("file", type=Path)
    parser.add_argument("--count", type=int)
    options = parser.parse_args()
    count, *sides = jobs[options.job]
    rows = [json.loads(line) for line in options.file.read_bytes().splitlines()[: options.count or count]]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        stock, ours = [pool.submit(timed, side, rows).result() for side in sides]
    print(f"{options.job}, {len(rows)} records")
    for clock, baseline, seconds in zip(("wall", "CPU"), stock, ours, strict=False):
        print(f"{clock}: stock {baseline:.1f} s, Glossator {seconds:.1f} s, {baseline / seconds:.1f} times as fast")
    if masks := ours[2]:
        for name, others in (("bert-score", stock[2]), ("the file", [row.get("masked") for row in rows])):
            print(f"same sentence as {name}: {sum(a == b for a, b in zip(masks, others, strict=True))}")


if __name__ == "__main__":
    main()
