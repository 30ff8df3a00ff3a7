import pytest

from glossator_models.revision.insertion import insert_sentence


@pytest.mark.parametrize(
    ("draft", "sentence", "position", "revised"),
    [
        ("One. Three.", "Two.", 5, "One. Two. Three."),
        ("One. Three.", "Two.", 4, "One. Two. Three."),
        ("Two.", "One.", 0, "One. Two."),
        ("One.", "Two.", 4, "One. Two."),
        ("One.\r\n\r\nThree.", "Two.", 8, "One.\r\n\r\nTwo. Three."),
        ("甲借款。应予支持。", "乙未还款。", 4, "甲借款。乙未还款。应予支持。"),
    ],
)
def test_a_sentence_goes_in_with_the_spaces_of_its_script(draft, sentence, position, revised):
    assert insert_sentence(draft, sentence, position) == revised
