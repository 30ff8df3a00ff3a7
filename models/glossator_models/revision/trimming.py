"""Leaving out of a Chinese statement the particulars that the view is unlikely to repeat."""

import re

from glossator_models.revision.expectation import Expectation
from glossator_models.revision.names import ROLES
from glossator_models.revision.reading import Reading, Sentence, word_terms

# Particulars go if their words are, on average, less likely than this to be in the missing sentence.
_WORTH = 0.2
# The sum after what it was paid for, an aside that qualifies nothing, the name after a role, and mere filling.
_PARTICULAR = re.compile(
    r"(?<=损失)(?:共计|合计|共|计)?(?:人民币)?⟨[^⟩]*\$[^⟩]*⟩万?余?元整?(?=[，。；])|"
    r"(?<![条款第\d])（(?![^（）]*(?:[未不无没非尚仅除]|部分))[^（）]*）(?=[，。；])|"
    rf"(?:{'|'.join(f'(?<={role})' for role in ROLES.split('|'))})⟨(?P<role>[^$⟩]*)#1⟩(?![、和与及等])|"
    r"人民币(?=⟨)|一次性|各项(?=经济|损失)|(?<=协议)书一份|(?<=合同)一份"
)


def trimmed(sentence: Sentence, reading: Reading, expectation: Expectation) -> Sentence:
    """It says less than `sentence`, and nothing else."""

    def kept(found: re.Match[str]) -> str:
        needed = found["role"] and not reading.slots.is_alone(found["role"])
        chances = expectation.chance(word_terms(found[0]))
        return found[0] if needed or chances.sum() >= _WORTH * len(chances) else ""

    shorter = _PARTICULAR.sub(kept, sentence.hidden)
    return sentence if shorter == sentence.hidden else Sentence(shorter)
