"""A BiLSTM encoder and an LSTM decoder with additive attention, on lists of tokens.

After Wu, Kuang and Wu (2020), "Automatic Text Revision with Application to Legal Documents". The copy
mechanism follows See, Liu and Manning (2017).
"""

from glossator_models.revision.seq2seq.model import Candidate, Seq2Seq
from glossator_models.revision.seq2seq.presets import FAST, PAPER, Preset
from glossator_models.revision.seq2seq.training import train

__all__ = ["FAST", "PAPER", "Candidate", "Preset", "Seq2Seq", "train"]
