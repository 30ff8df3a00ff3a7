"""Beam search over several sources at once."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from glossator_models.revision.seq2seq.network import RECENT, Memory, Network, Prediction
from glossator_models.revision.seq2seq.presets import Preset
from glossator_models.revision.seq2seq.vocabulary import END, PAD, START, UNKNOWN


class Hypothesis(NamedTuple):
    ids: list[int]
    log_probability: float

    @property
    def per_word(self) -> float:
        return self.log_probability / (len(self.ids) + 1)


def beam_search(
    network: Network, sources: Sequence[Sequence[int]], beam: int, preset: Preset
) -> list[list[Hypothesis]]:
    """Up to `beam` outputs for each source, the likeliest per word first."""
    memories, (hidden, cell) = network.encode(sources)
    state = hidden.repeat_interleave(beam, dim=1), cell.repeat_interleave(beam, dim=1)
    size = max(network.vocabulary, 1 + max(map(max, sources)))
    written = torch.full((len(sources) * beam, RECENT), START, device=network.device)
    totals = torch.full((len(sources), beam), -math.inf, device=network.device)
    totals[:, 0] = 0
    finished: list[list[Hypothesis]] = [[] for _ in sources]
    active = list(range(len(sources)))

    for length in range(preset.max_target + 1):
        outputs, state = network.advance(written[:, -1:], state)
        open_memories = [memories[number] for number in active]
        prediction = network.predict(open_memories, [beam] * len(active), outputs[:, 0], written[:, -RECENT:])
        scores = _with_copies(prediction, open_memories, size) if preset.copy else prediction.words
        _forbid(scores, written, length, preset)
        # Each of the beam's rows can end only once, so twice the beam always holds enough that go on.
        best, choices = (totals.view(-1, 1) + scores).view(len(active), -1).topk(2 * beam)
        kept: list[tuple[int, int, float]] = []
        still_active = []
        for slot, (number, values, options) in enumerate(zip(active, best.tolist(), choices.tolist(), strict=True)):
            going: list[tuple[int, int, float]] = []
            for total, option in zip(values, options, strict=True):
                if total == -math.inf or len(going) == beam:
                    break
                row, word = slot * beam + option // scores.shape[1], option % scores.shape[1]
                if word == END:
                    finished[number].append(Hypothesis(written[row, RECENT:].tolist(), total))
                else:
                    going.append((row, word, total))
            if going and _worth_going_on(finished[number], going[0][2] / (length + 1), beam):
                still_active.append(number)
                kept += going + [(slot * beam, UNKNOWN, -math.inf)] * (beam - len(going))
        if not (active := still_active):
            break
        rows, words, totals = (torch.tensor(column, device=network.device) for column in zip(*kept, strict=True))
        written = torch.cat([written[rows], words.unsqueeze(1)], dim=1)
        state = state[0][:, rows], state[1][:, rows]
    return [sorted(found, key=lambda one: -one.per_word)[:beam] for found in finished]


def _worth_going_on(finished: Sequence[Hypothesis], best_unfinished: float, beam: int) -> bool:
    """Poor outputs that end early must not fill the beam while the best one is still being written."""
    return len(finished) < beam or best_unfinished > max(one.per_word for one in finished)


def _with_copies(prediction: Prediction, memories: Sequence[Memory], size: int) -> Tensor:
    """Log-probabilities over the vocabulary and, after it, each source's own words."""
    copying = prediction.copying.unsqueeze(1)
    mixed = copying.new_zeros(len(copying), size)
    mixed[:, : prediction.words.shape[1]] = prediction.words.exp() * (1 - copying)
    parts = len(memories)
    for rows, share, memory, attention in zip(
        mixed.chunk(parts), copying.chunk(parts), memories, prediction.attention, strict=True
    ):
        rows.index_add_(1, memory.ids, attention * share)
    return mixed.log_()


def _forbid(scores: Tensor, written: Tensor, length: int, preset: Preset) -> None:
    scores[:, [PAD, UNKNOWN, START]] = -math.inf
    if length < preset.min_target:
        scores[:, END] = -math.inf
    if length == preset.max_target:
        scores[:, END + 1 :] = -math.inf
    if not preset.repeats:
        again = (written[:, :-2] == written[:, -2:-1]) & (written[:, 1:-1] == written[:, -1:])
        scores.scatter_(1, written[:, 2:] * again, -math.inf)
