"""The layers, and the likelihood of known targets.

The decoder's state does not depend on the attention, so a whole target passes through the LSTM in one call.
Attention is taken one source at a time: no padding is attended to, and the work stays in the CPU's cache.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from glossator_models.revision.seq2seq.presets import Preset
from glossator_models.revision.seq2seq.vocabulary import PAD, START, UNKNOWN

RECENT = 3
"""How many of the last words written are looked for in the source, to carry on copying after them."""
REACH = 12
"""A copy that skips some words is expected to resume within this many."""
TINY = 1e-12

State = tuple[Tensor, Tensor]


class Memory(NamedTuple):
    """One encoded source, without padding."""

    ids: Tensor
    states: Tensor
    keys: Tensor


class Prediction(NamedTuple):
    """Per row, log-probabilities of the vocabulary and the share left to copying; per source, attention."""

    words: Tensor
    copying: Tensor
    attention: list[Tensor]


class Network(nn.Module):
    def __init__(self, preset: Preset, vocabulary: int) -> None:
        super().__init__()
        hidden, width = preset.hidden, preset.embedding
        self.copy = preset.copy
        self.vocabulary = vocabulary
        self.embedding = nn.Embedding(vocabulary, width)
        self.dropout = nn.Dropout(preset.dropout)
        # Two LSTMs rather than a bidirectional one, which reads padding unless given slow packed sequences.
        self.rightward = nn.LSTM(width, hidden, batch_first=True)
        self.leftward = nn.LSTM(width, hidden, batch_first=True)
        self.bridge = nn.Linear(2 * hidden, 2 * hidden)
        self.decoder = nn.LSTM(width, hidden, batch_first=True)
        self.key = nn.Linear(2 * hidden, preset.attention, bias=False)
        self.query = nn.Linear(hidden, preset.attention)
        self.energy = nn.Parameter(3 * torch.randn(preset.attention) * preset.attention**-0.5)
        # Near zero tanh is linear, and a query would shift every energy alike. Start where it bends.
        for layer in (self.key, self.query):
            nn.init.normal_(layer.weight, std=2.3 * layer.in_features**-0.5)
        self.mix = nn.Linear(3 * hidden, hidden)
        self.output = nn.Linear(hidden, vocabulary)
        if self.copy:
            self.continuation = nn.Linear(hidden, RECENT + 1)
            self.gate = nn.Linear(3 * hidden + RECENT + 1, 1)
            nn.init.ones_(self.continuation.bias)

    @property
    def device(self) -> torch.device:
        return self.energy.device

    def encode(self, sources: Sequence[Sequence[int]]) -> tuple[list[Memory], State]:
        """Each source's memory, and the decoder's first state for all of them."""
        ids = self._padded(sources)
        rows = torch.arange(len(sources), device=self.device)
        last = torch.tensor([len(source) - 1 for source in sources], device=self.device)
        rightward = self.rightward(self._embed(ids))[0]
        leftward = self.leftward(self._embed(self._padded([source[::-1] for source in sources])))[0]
        summary = self.bridge(torch.cat([rightward[rows, last], leftward[rows, last]], dim=1))
        hidden, cell = summary.unsqueeze(0).chunk(2, dim=2)
        memories = []
        for source, row, right, left in zip(sources, ids, rightward.unbind(), leftward.unbind(), strict=True):
            size = len(source)
            states = torch.cat([right[:size], left[:size].flip(0)], dim=1)
            memories.append(Memory(row[:size], states, self.key(states)))
        return memories, (hidden.tanh(), cell.contiguous())

    def advance(self, written: Tensor, state: State) -> tuple[Tensor, State]:
        """The decoder's outputs and state after reading more words."""
        outputs, state = self.decoder(self._embed(written), state)
        return outputs, state

    def predict(self, memories: Sequence[Memory], rows: list[int], outputs: Tensor, recent: Tensor) -> Prediction:
        """What follows each decoder output. `rows` says how many adjacent outputs belong to each memory."""
        contexts, attention, continued = [], [], []
        # tanh(x) = 2 sigmoid(2x) - 1; the softmax ignores the constant, and sigmoid is several times as fast.
        queries = (2 * self.query(outputs)).split(rows)
        pulls = self.continuation(outputs).split(rows) if self.copy else ()
        for number, (memory, words) in enumerate(zip(memories, torch.split(recent, rows), strict=True)):
            activations = torch.add(queries[number].unsqueeze(1), memory.keys, alpha=2).sigmoid_()
            energies = activations @ (2 * self.energy)
            if self.copy:
                matches = _continuations(memory.ids, words)
                energies = energies + torch.bmm(pulls[number].unsqueeze(1), matches).squeeze(1)
                continued.append(matches.amax(dim=2))
            attention.append(energies.softmax(dim=1))
            contexts.append(attention[-1] @ memory.states)
        features = self.dropout(torch.cat([outputs, torch.cat(contexts)], dim=1))
        words = self.output(self.mix(features)).log_softmax(dim=1)
        if not self.copy:
            return Prediction(words, words.new_zeros(len(words)), attention)
        copying = self.gate(torch.cat([features, torch.cat(continued)], dim=1)).squeeze(1).sigmoid()
        return Prediction(words, copying, attention)

    def forward(self, sources: Sequence[Sequence[int]], targets: Sequence[Sequence[Sequence[int]]]) -> Tensor:
        """The log-probability of each word of each target of each source, in one flat tensor."""
        memories, (hidden, cell) = self.encode(sources)
        owner = [number for number, group in enumerate(targets) for _ in group]
        wanted = self._padded([target for group in targets for target in group])
        real = wanted != PAD
        written = functional.pad(wanted[:, :-1], (RECENT, 0), value=START)
        outputs, _ = self.advance(written[:, RECENT - 1 :], (hidden[:, owner], cell[:, owner]))
        rows = [sum(map(len, group)) for group in targets]
        prediction = self.predict(memories, rows, outputs[real], written.unfold(1, RECENT, 1)[real])
        wanted = wanted[real]
        generated = -functional.nll_loss(prediction.words, self._known(wanted), reduction="none")
        if not self.copy:
            return generated
        copied = torch.cat(
            [
                (attention * (memory.ids == words.unsqueeze(1))).sum(dim=1)
                for memory, attention, words in zip(
                    memories, prediction.attention, torch.split(wanted, rows), strict=True
                )
            ]
        )
        generated = generated.exp() * (wanted < self.vocabulary)
        return (torch.lerp(generated, copied, prediction.copying) + TINY).log()

    def _padded(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        rows = [torch.tensor(sequence) for sequence in sequences]
        return pad_sequence(rows, batch_first=True, padding_value=PAD).to(self.device)

    def _known(self, ids: Tensor) -> Tensor:
        return ids.masked_fill(ids >= self.vocabulary, UNKNOWN)

    def _embed(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self.embedding(self._known(ids))
        if self.training and self.dropout.p:
            # One mask for a whole sequence: drawing one per word costs as much as the LSTM does.
            vectors = vectors * self.dropout(torch.ones_like(vectors[:, :1]))
        return vectors


def _continuations(source: Tensor, recent: Tensor) -> Tensor:
    """Rows x (RECENT + 1) x source: which words follow the last 1, 2, ... written, and which are soon after.

    Left to itself, attention needs far more examples than a court has to learn to copy a passage in order.
    """
    before = functional.pad(source[:-1], (RECENT, 0), value=PAD).unfold(0, len(source), 1)
    follows = (before == recent.unsqueeze(2)).flip(1).float().cumprod(dim=1)
    seen = functional.pad(follows[:, 1:2].cumsum(dim=2), (REACH, 0))
    soon = (seen[:, :, REACH:] - seen[:, :, :-REACH]).clamp(max=1)
    return torch.cat([follows, soon], dim=1)
