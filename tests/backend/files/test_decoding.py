import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glossator.files.decoding import decode
from glossator_models.errors import InputError

ENGLISH = "The Veteran’s claim under 38 C.F.R. § 3.304 is “denied” – see below.\r\n"
SIMPLIFIED = "本院认为，被告人张某以非法占有为目的，秘密窃取他人财物。"
TRADITIONAL = "原告之訴駁回。訴訟費用由原告負擔。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (ENGLISH, "cp1252"),
        ("See § 5.", "cp1252"),
        ("Die Klägerin trägt die Kosten gemäß § 91.", "cp1252"),
        (ENGLISH, "utf-8-sig"),
        (ENGLISH, "utf-16"),
        (ENGLISH, "utf-16-le"),
        (SIMPLIFIED, "gbk"),
        ("驳回上诉。", "gbk"),
        (SIMPLIFIED + "𠀀", "gb18030"),
        (SIMPLIFIED, "utf-16"),
        (TRADITIONAL, "big5"),
        ("", "utf-8"),
    ],
)
def test_text_comes_back_from_its_encoding(text, encoding):
    assert decode(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_character_after_much_ascii_is_read(encoding):
    text = "The appeal is dismissed.\n" * 20_000 + ENGLISH
    assert decode(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize(
    "text",
    ["§", "é", "x +AGEAYgBj- y", "a~{<:Ky2;S{#,NpJ)l6HK!#~}", '<meta charset="gbk">法院', "BM v State"],
)
def test_utf8_that_resembles_another_encoding_is_read_as_utf8(text):
    assert decode(text.encode(), "a.txt") == text


@settings(deadline=None, derandomize=True)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf"]) | st.sampled_from("\r\n\t\f")))
def test_any_utf8_is_read_as_utf8(text):
    assert decode(text.encode(), "a.txt") == text


def test_a_picture_is_not_taken_for_text():
    with pytest.raises(InputError, match=r"seal\.png is not text"):
        decode(b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "seal.png")
