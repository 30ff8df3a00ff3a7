"""Putting a sentence into a draft, leaving every other character as it was."""

from glossator_models.revision.words import is_chinese


def spaced(draft: str, sentence: str, position: int) -> str:
    """The sentence with the spaces that it needs at `position`. Chinese needs none."""
    if is_chinese(sentence):
        return sentence
    before, after = draft[:position][-1:], draft[position:][:1]
    return (" " if before.strip() else "") + sentence + (" " if after.strip() else "")


def insert_sentence(draft: str, sentence: str, position: int) -> str:
    return draft[:position] + spaced(draft, sentence, position) + draft[position:]
