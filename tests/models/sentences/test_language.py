import pytest

from glossator_models.sentences import detect_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The appeal is dismissed with costs.", "en"),
        ("Die Klage wird abgewiesen.", "de"),
        ("La cour rejette le pourvoi et condamne la société aux dépens.", "fr"),
        ("驳回。", "zh"),
        ("本院認為，原告之訴為有理由。", "zh"),
        ("原告提交了 Memorandum of Understanding 作为证据。", "zh"),
        ("The contract calls the deposit 定金, and the tenant says that it was paid.", "en"),
        ("原告の請求を棄却する。訴訟費用は原告の負担とする。", "ja"),
        ("", "en"),
        ("§ 12 \x00\ud800\ufffe", "en"),
    ],
)
def test_the_main_language_is_named(text, language):
    assert detect_language(text) == language


def test_a_cover_page_in_another_language_does_not_decide():
    cover = "This is a certified copy of the judgment. " * 25
    assert detect_language(cover + "Die Klage wird abgewiesen, weil sie nicht begründet ist. " * 200) == "de"
