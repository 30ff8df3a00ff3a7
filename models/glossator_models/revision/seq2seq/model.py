"""A trained model: generating, scoring, saving and loading."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from glossator_models.artefacts import load_artefact, save_artefact
from glossator_models.progress import Progress, no_progress
from glossator_models.revision.seq2seq.beam import beam_search
from glossator_models.revision.seq2seq.network import Network
from glossator_models.revision.seq2seq.presets import Preset
from glossator_models.revision.seq2seq.vocabulary import Source, Tokens, Vocabulary

FORMAT = 1
WEIGHTS = "weights.safetensors"
SCORED_AT_ONCE = 16


@dataclass(frozen=True)
class Candidate:
    """An output, and the log-probability of its tokens and of stopping after them."""

    tokens: list[str]
    log_probability: float


class Seq2Seq:
    """Reads the first `preset.max_source` tokens of a source. Safe to use from several threads."""

    def __init__(self, preset: Preset, vocabulary: Vocabulary) -> None:
        self.preset = preset
        self.vocabulary = vocabulary
        device = "cuda" if torch.cuda.is_available() else "cpu"
        self.network = Network(preset, len(vocabulary)).to(device).eval()

    def read(self, source: Tokens) -> Source:
        return self.vocabulary.source(source[: self.preset.max_source])

    @torch.inference_mode()
    def generate(
        self, sources: Sequence[Tokens], beam: int | None = None, progress: Progress = no_progress
    ) -> list[list[Candidate]]:
        """For each source up to `beam` candidates, the likeliest per token first."""
        read = [self.read(source) for source in sources]
        order = sorted(range(len(read)), key=lambda number: len(read[number].ids))
        candidates: list[list[Candidate]] = [[] for _ in read]
        for start in range(0, len(order), self.preset.batch):
            batch = order[start : start + self.preset.batch]
            ids = [read[number].ids for number in batch]
            found = beam_search(self.network, ids, beam or self.preset.beam, self.preset)
            for number, hypotheses in zip(batch, found, strict=True):
                candidates[number] = [
                    Candidate(self.vocabulary.tokens(one.ids, read[number]), one.log_probability) for one in hypotheses
                ]
            progress("Generating", start + len(batch), len(order))
        return candidates

    @torch.inference_mode()
    def score(self, source: Tokens, candidates: Sequence[Tokens]) -> list[float]:
        """Each candidate's log-probability, as `generate` counts it: a sum over its tokens and its end."""
        read = self.read(source)
        targets = [self.vocabulary.target(tokens, read, self.preset.copy) for tokens in candidates]
        scores = []
        for start in range(0, len(targets), SCORED_AT_ONCE):
            batch = targets[start : start + SCORED_AT_ONCE]
            words = self.network([read.ids], [batch])
            scores += [float(target.sum()) for target in words.split([len(target) for target in batch])]
        return scores

    def save(self, folder: Path, extra: Mapping[str, Tensor] | None = None) -> None:
        """Replace the model in `folder`, atomically. Training keeps its own state in `extra`."""
        with save_artefact(folder, FORMAT, {"preset": asdict(self.preset), "words": self.vocabulary.words}) as part:
            (part / WEIGHTS).write_bytes(save({**self.network.state_dict(), **(extra or {})}))

    @classmethod
    def load(cls, folder: Path) -> "Seq2Seq":
        return cls.load_with_extra(folder)[0]

    @classmethod
    def load_with_extra(cls, folder: Path) -> tuple["Seq2Seq", dict[str, Tensor]]:
        def read(part: Path, metadata: Mapping[str, Any]) -> tuple[Seq2Seq, dict[str, Tensor]]:
            model = cls(Preset(**metadata["preset"]), Vocabulary(metadata["words"]))
            try:
                tensors = load((part / WEIGHTS).read_bytes())
                model.network.load_state_dict({name: tensors.pop(name) for name in model.network.state_dict()})
            except (SafetensorError, RuntimeError) as error:
                raise ValueError("unusable weights") from error
            return model, tensors

        return load_artefact(folder, FORMAT, read)
