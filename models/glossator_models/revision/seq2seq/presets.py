"""Named sets of hyper-parameters. Vary one with `dataclasses.replace`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    """The size of a model, and how it is trained and decoded."""

    hidden: int
    embedding: int
    attention: int
    vocabulary: int
    max_source: int
    min_target: int
    max_target: int
    beam: int
    batch: int
    epochs: int
    learning_rate: float
    dropout: float
    copy: bool
    """Whether a word can be copied from the source, so that it need not be in the vocabulary."""
    min_examples: int
    """A word is in the vocabulary only if this many examples hold it."""
    repeats: bool
    """Whether an output may hold the same three words twice."""
    min_steps: int = 0
    """With few examples, epochs are added until the weights have been updated this many times."""
    seed: int = 0


# The paper gives everything down to `batch` except the attention size. The rest is our choice.
PAPER = Preset(
    hidden=256,
    embedding=300,
    attention=64,
    vocabulary=10_000,
    max_source=600,
    min_target=1,
    max_target=100,
    beam=4,
    batch=32,
    epochs=14,
    learning_rate=3e-3,
    dropout=0.0,
    copy=False,
    min_examples=1,
    repeats=True,
    min_steps=40,
)

FAST = Preset(
    hidden=96,
    embedding=96,
    attention=32,
    vocabulary=3_000,
    max_source=260,
    min_target=4,
    max_target=90,
    beam=4,
    batch=16,
    epochs=8,
    learning_rate=6e-3,
    dropout=0.1,
    copy=True,
    min_examples=3,
    repeats=False,
)
