import random

import pytest

from glossator_models.differences import Change, mark_differences


@pytest.mark.parametrize(
    ("seed", "text", "marked"),
    [
        ("It is related to service.", "It is not related to service.", [("not", "changed")]),
        ("It is not related to service.", "It is related to service.", [("not", "missing")]),
        ("It is not related to it.", "It is well related to it.", [("not", "missing"), ("well", "changed")]),
        ("He paid $900 in May.", "he  paid $950\nin May.", [("950", "changed")]),
        ("He paid $1,200.50 in May.", "He paid $1,300.50 in May.", [("1,300.50", "changed")]),
        ("房东应当返还押金。", "房东不应当返还全部押金。", [("不", "changed"), ("全部", "changed")]),
        ("A cat.", "Dogs never bark", [("Dogs", "unlike"), ("never", "changed"), ("bark", "unlike")]),
        ("Denied.", "Denied.", []),
    ],
)
def test_the_words_that_set_a_sentence_apart_are_marked(seed, text, marked):
    assert [piece for piece in mark_differences(seed, text) if piece.change is not Change.SAME] == marked


def test_the_pieces_give_back_the_text_exactly():
    chance = random.Random(0)
    parts = ["not", "is", " ", "\r\n", "😀", "👩‍⚖️", "𠮷", "不", "e\u0301", "<b>", ".", "isn't", "\x00"]
    for _ in range(500):
        seed, text = ("".join(chance.choices(parts, k=chance.randint(0, 12))) for _ in range(2))
        assert "".join(words for words, change in mark_differences(seed, text) if change != "missing") == text
