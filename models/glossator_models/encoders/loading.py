"""Choosing a model's runtime: export it once, check the export against the stock model, and keep it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock

from glossator_models.artefacts import load_artefact, save_artefact
from glossator_models.documents import Vectors
from glossator_models.encoders.exported import GRAPH, TOKENIZER, ExportedRuntime
from glossator_models.encoders.hub import model_files, read_settings
from glossator_models.encoders.recipe import FORMAT, NotExportableError, Recipe, Runtime
from glossator_models.encoders.stock import StockRuntime, has_cuda
from glossator_models.errors import DamagedArtefactError

# Between them: case, accents, digits, odd spacing, other scripts, and a text past the usual limits.
PROBES = (
    "The appeal is DISMISSED with costs.",
    "See 38 U.S.C. § 5107(b);\n  38 C.F.R. § 3.102 (2012).",
    "The examiner found that the hearing loss was less likely than not caused by service.",
    "Die Klägerin trägt die Kosten; l'arrêt est cassé.",
    "本院认为，被告应当返还原告借款50000元及利息。",
    "The tenant must give notice in writing. " * 20 + "No interest is payable on the deposit. " * 50,
)


class Precision(Enum):
    """The `deviation` from the stock model that a caller accepts. int8 costs most models about 0.1."""

    EXACT = 0.01
    CLOSE = 0.15
    ROUGH = 0.25


def load_runtime(name: str, cache: Path, precision: Precision = Precision.CLOSE) -> Runtime:
    """The fastest runtime that gives the model's vectors to that precision."""
    recipe = Recipe.parse(name)
    if has_cuda():
        return StockRuntime(recipe, "cuda")
    folder = cache / "models" / f"{recipe.cache_key()}-{precision.name.lower()}"

    def read(part: Path, metadata: Mapping[str, Any]) -> Runtime:
        return ExportedRuntime(part, metadata["prompt"]) if metadata["graph"] else StockRuntime(recipe, "cpu")

    with suppress(DamagedArtefactError):
        return load_artefact(folder, FORMAT, read)
    source = model_files(recipe.source)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "export.lock"):
        # Another process may have exported it while this one waited.
        with suppress(DamagedArtefactError):
            return load_artefact(folder, FORMAT, read)
        metadata: dict[str, Any] = {"model": recipe.name, "prompt": _prompt(recipe, source)}
        with save_artefact(folder, FORMAT, metadata) as part:
            metadata["graph"], runtime = _export(recipe, source, part, metadata["prompt"], precision)
        return runtime


def deviation(vectors: Vectors, expected: Vectors) -> float:
    """The error, as a share of how far the probes lie apart. Cosines hide errors: E5's are all near 1."""
    spread = np.linalg.norm(expected - expected.mean(axis=0))
    return float(np.linalg.norm(vectors[:, : expected.shape[1]] - expected) / spread)


def recorded_probes() -> dict[str, Vectors]:
    """The start of the stock model's vector for each probe, for the models that Glossator picks itself."""
    recorded = json.loads((files(__package__) / "probes.json").read_bytes())
    return {name: np.array(rows, dtype=np.float32) for name, rows in recorded.items()}


def _export(recipe: Recipe, source: Path, part: Path, prompt: str, precision: Precision) -> tuple[str | None, Runtime]:
    """Fill `part` with the fastest graph that passes. Returns its number type, or None, and the runtime."""
    # Only an export needs the onnx package.
    from glossator_models.encoders.graph import write_graph

    def attempt(model: Path, expected: Vectors, quantised: bool, into: Path = part) -> Runtime | None:
        try:
            write_graph(model, recipe.layers, into / GRAPH, quantised=quantised)
            _write_tokenizer(model, into / TOKENIZER)
            runtime = ExportedRuntime(into, prompt)
        except (NotExportableError, KeyError, DamagedArtefactError):
            return None
        vectors = runtime.vectors(PROBES)
        tolerance = (precision if quantised else Precision.EXACT).value
        passes = vectors.shape[1] >= expected.shape[1] and deviation(vectors, expected) < tolerance
        return runtime if passes else None

    exact = precision is Precision.EXACT
    # A record spares the first run from importing torch.
    recorded = recorded_probes().get(recipe.name)
    if recorded is not None and (runtime := attempt(source, recorded, not exact)):
        return "float32" if exact else "int8", runtime
    stock = StockRuntime(recipe, "cpu")
    expected = stock.vectors(PROBES)
    with TemporaryDirectory(dir=part) as temporary:
        saved = Path(temporary)
        stock.save(saved)
        # Only the float32 graph can show that every setting was understood: rounding would hide a small slip.
        if attempt(saved, expected, quantised=False, into=saved):
            for quantised in (False,) if exact else (True, False):
                if runtime := attempt(saved, expected, quantised):
                    return "int8" if quantised else "float32", runtime
    return None, stock


def _prompt(recipe: Recipe, source: Path) -> str:
    settings = read_settings(source / "config_sentence_transformers.json")
    return recipe.prompt or str(settings.get("prompts", {}).get(settings.get("default_prompt_name")) or "")


def _write_tokenizer(source: Path, path: Path) -> None:
    from tokenizers import Tokenizer

    if not (source / TOKENIZER).exists():
        raise NotExportableError("it has no fast tokenizer")
    limit = read_settings(source / "sentence_bert_config.json").get("max_seq_length") or min(
        read_settings(source / "tokenizer_config.json").get("model_max_length", 512),
        read_settings(source / "config.json")["max_position_embeddings"],
    )
    tokenizer = Tokenizer.from_file(str(source / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(limit)
    tokenizer.save(str(path), pretty=False)
