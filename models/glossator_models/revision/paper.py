"""The experiment of Wu, Kuang and Wu (2020): its three settings, and what its model reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from glossator_models.progress import Progress, no_progress
from glossator_models.revision.cases import Pair
from glossator_models.revision.seq2seq import PAPER, Preset, Seq2Seq, train
from glossator_models.revision.words import join, tokenize

# `tokenize` never returns white space, so no text can pass for one of these.
DRAFT = "< draft >"
GAP = "< gap >"
SHORT = 10


@dataclass(frozen=True)
class Setting:
    """Whether the gap is marked, and whether only sentences of under ten tokens are masked."""

    name: str
    marked: bool
    short: bool

    def select(self, pairs: Sequence[Pair]) -> list[Pair]:
        return [pair for pair in pairs if pair.sentence and (not self.short or len(tokenize(pair.sentence)) < SHORT)]


SSWP = Setting("SSwP", marked=True, short=True)
LSWP = Setting("LSwP", marked=True, short=False)
LSWOP = Setting("LSw/oP", marked=False, short=False)
SETTINGS = (SSWP, LSWP, LSWOP)


def source_tokens(facts: str, draft: str, position: int | None, limit: int) -> list[str]:
    """The facts and then the draft, in at most `limit` tokens.

    The paper does not say where a longer input is cut. Cutting its end would often take the gap away, so each
    part is sure of half the room, and the draft keeps the stretch around its gap.
    """
    stated = tokenize(facts)
    before = [] if position is None else [*tokenize(draft[:position]), GAP]
    drafted = [*before, *tokenize(draft[position:])]
    room = min(len(drafted), limit - 1 - min(len(stated), limit // 2))
    start = max(0, min(len(before) - room // 2, len(drafted) - room))
    return [*stated[: limit - 1 - room], DRAFT, *drafted[start : start + room]]


@dataclass(frozen=True)
class PaperModel:
    """The paper's model, trained for one setting. Nothing keeps other cases' names out of its sentences."""

    setting: Setting
    seq2seq: Seq2Seq

    @classmethod
    def train(
        cls,
        pairs: Sequence[Pair],
        setting: Setting,
        preset: Preset = PAPER,
        checkpoints: Path | None = None,
        progress: Progress = no_progress,
        vectors: Path | None = None,
    ) -> "PaperModel":
        """Train on the setting's pairs. Without a file of `vectors`, they are learned from all the pairs."""
        chosen = setting.select(pairs)
        sources = _sources(chosen, setting, preset)
        targets = [tokenize(pair.sentence or "") for pair in chosen]
        texts = [tokenize(text) for pair in pairs for text in (pair.facts, pair.draft, pair.sentence) if text]
        return cls(setting, train(sources, targets, preset, checkpoints, progress, texts=texts, vectors=vectors))

    def sentences(self, pairs: Sequence[Pair], progress: Progress = no_progress) -> list[str]:
        """The sentence that it writes for each pair's facts and draft."""
        found = self.seq2seq.generate(_sources(pairs, self.setting, self.seq2seq.preset), progress=progress)
        return [join(candidates[0].tokens) if candidates else "" for candidates in found]


def _sources(pairs: Sequence[Pair], setting: Setting, preset: Preset) -> list[list[str]]:
    return [
        source_tokens(pair.facts, pair.draft, pair.position if setting.marked else None, preset.max_source)
        for pair in pairs
    ]
