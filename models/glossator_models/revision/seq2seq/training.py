"""Training, with checkpoints. A run that is killed and started again ends with the same weights."""

import hashlib
import json
import math
import random
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor

from glossator_models.errors import DamagedArtefactError, InputError
from glossator_models.progress import Progress, no_progress
from glossator_models.revision.seq2seq.model import Seq2Seq
from glossator_models.revision.seq2seq.presets import Preset
from glossator_models.revision.seq2seq.vocabulary import RESERVED, Tokens, Vocabulary

STAGE = "Training the seq2seq"
CHECKPOINT_SECONDS = 30.0
BATCHES_SORTED_TOGETHER = 16
WARM_UP = 0.05
MAX_GRADIENT = 2.0
EMBEDDING_SPREAD = 0.5


def train(
    sources: Sequence[Tokens],
    targets: Sequence[Tokens],
    preset: Preset,
    checkpoints: Path | None = None,
    progress: Progress = no_progress,
    *,
    texts: Sequence[Tokens] | None = None,
    vectors: Path | None = None,
) -> Seq2Seq:
    """A model that writes each target from its source.

    Word vectors are read from the file `vectors`, else trained on `texts`, else on the examples themselves.
    The folder `checkpoints` keeps the latest run: a call with the same arguments goes on from it, or
    returns at once if that run had finished.
    """
    if not sources:
        raise InputError("There are no examples to train on.")
    targets = [target[: preset.max_target] for target in targets]
    path = checkpoints and checkpoints / f"checkpoint-{_digest(sources, targets, preset, texts, vectors)}"
    with torch.random.fork_rng():
        torch.manual_seed(preset.seed)
        model, saved = _resume(path) or (_untrained(sources, targets, preset, texts, vectors), {})
        read = [model.read(source) for source in sources]
        wanted = [model.vocabulary.target(*pair, preset.copy) for pair in zip(targets, read, strict=True)]
        batches = _batches([len(source.ids) for source in read], preset)
        network = model.network.train()
        optimiser = torch.optim.Adam(network.parameters(), betas=(0.9, 0.98), fused=True)
        first = int(saved.pop("steps", 0))
        _restore(optimiser, saved)
        saved_at = time.monotonic()
        for step in range(first, len(batches)):
            progress(STAGE, step, len(batches))
            torch.manual_seed(preset.seed + step)
            optimiser.param_groups[0]["lr"] = preset.learning_rate * _schedule(step, len(batches))
            batch = batches[step]
            loss = -network([read[n].ids for n in batch], [[wanted[n]] for n in batch]).mean()
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT)
            optimiser.step()
            finished = step + 1 == len(batches)
            if path and (finished or time.monotonic() - saved_at >= CHECKPOINT_SECONDS):
                model.save(path, {"steps": torch.tensor(step + 1), **({} if finished else _moments(optimiser))})
                saved_at = time.monotonic()
    progress(STAGE, len(batches), len(batches))
    network.eval().zero_grad()
    return model


def _digest(
    sources: Sequence[Tokens],
    targets: Sequence[Tokens],
    preset: Preset,
    texts: Sequence[Tokens] | None,
    vectors: Path | None,
) -> str:
    digest = hashlib.sha256(json.dumps([sources, targets, asdict(preset), texts]).encode())
    if vectors and vectors.is_file():
        with vectors.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _resume(path: Path | None) -> tuple[Seq2Seq, dict[str, Tensor]] | None:
    if path is None:
        return None
    for other in path.parent.glob("checkpoint-*"):
        if other != path:
            shutil.rmtree(other)
    with suppress(DamagedArtefactError):
        return Seq2Seq.load_with_extra(path)
    return None


def _untrained(
    sources: Sequence[Tokens],
    targets: Sequence[Tokens],
    preset: Preset,
    texts: Sequence[Tokens] | None,
    path: Path | None,
) -> Seq2Seq:
    # Gensim takes a second to import, and serving a model does not need it.
    from glossator_models.revision.seq2seq import word_vectors

    if path:
        vectors = word_vectors.read_word_vectors(path, preset.embedding)
    else:
        vectors = word_vectors.train_word_vectors(texts or [*sources, *targets], preset.embedding, preset.seed)
    vocabulary = Vocabulary.from_examples(sources, targets, preset.vocabulary, preset.min_examples)
    model = Seq2Seq(preset, vocabulary)
    found, rows = word_vectors.embedding_rows(vectors, vocabulary.words)
    nothing = model.read([])
    written = torch.tensor([n for target in targets for n in vocabulary.target(target, nothing, copy=False)])
    with torch.no_grad():
        embedding = model.network.embedding.weight
        embedding[[RESERVED + n for n in found]] = torch.from_numpy(rows).to(embedding) * preset.embedding**0.5
        embedding *= EMBEDDING_SPREAD
        # Starting from the words' frequencies saves the first epoch from learning only those.
        counts = written.bincount(minlength=len(vocabulary)) + 0.5
        model.network.output.bias.copy_((counts / counts.sum()).log())
    return model


def _batches(lengths: Sequence[int], preset: Preset) -> list[list[int]]:
    """Every epoch's batches, in a random order. A batch holds sources of like length, to save padding."""
    shuffler = random.Random(preset.seed)
    order = list(range(len(lengths)))
    pool = preset.batch * BATCHES_SORTED_TOGETHER
    batches: list[list[int]] = []
    while len(batches) < max(preset.epochs * math.ceil(len(order) / preset.batch), preset.min_steps):
        shuffler.shuffle(order)
        pools = [sorted(order[n : n + pool], key=lengths.__getitem__) for n in range(0, len(order), pool)]
        epoch = [like[n : n + preset.batch] for like in pools for n in range(0, len(like), preset.batch)]
        shuffler.shuffle(epoch)
        batches += epoch
    return batches


def _schedule(step: int, steps: int) -> float:
    """The share of the full learning rate: it rises, holds, and falls to nothing over the second half."""
    return min((step + 1) / (WARM_UP * steps), 1.0, 2 * (steps - step) / steps)


def _moments(optimiser: torch.optim.Adam) -> dict[str, Tensor]:
    state = optimiser.state_dict()["state"]
    return {f"{number}/{name}": value for number, values in state.items() for name, value in values.items()}


def _restore(optimiser: torch.optim.Adam, moments: dict[str, Tensor]) -> None:
    whole = optimiser.state_dict()
    for key, value in moments.items():
        number, name = key.split("/")
        whole["state"].setdefault(int(number), {})[name] = value
    optimiser.load_state_dict(whole)
