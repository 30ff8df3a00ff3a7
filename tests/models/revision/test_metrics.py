import pytest

from glossator_models.revision.metrics import bleu, has_foreign_number, rouge

REMOVED = "被告应当返还借款，并支付利息。"  # 被告 应当 返还 借款 并 支付 利息


def test_rouge_counts_chinese_words_and_ignores_punctuation():
    assert rouge(["被告应当返还借款并支付利息"], [REMOVED]) == (100, 100, 100)
    assert rouge(["原告胜诉。"], [REMOVED]) == (0, 0, 0)
    # 4 of 7 words and 3 of 6 pairs, with nothing wrong.
    assert rouge(["被告应当返还借款。"], [REMOVED]) == pytest.approx((800 / 11, 600 / 9, 800 / 11))


def test_bleu_counts_chinese_words():
    assert bleu([REMOVED], [REMOVED]) == pytest.approx((100, 100, 100))
    assert bleu(["原告胜诉。"], [REMOVED]) == (0, 0, 0)
    one, two, three, four = 6 / 7, 5 / 6, 4 / 5, 3 / 4
    orders = [
        one,
        (one * two) ** (1 / 2),
        (one * two * three) ** (1 / 3),
        (one * two * three * four) ** (1 / 4),
    ]
    assert bleu(["被告应当返还借款，并支付违约金。"], [REMOVED]) == pytest.approx(
        (100 * orders[0], 100 * orders[1], 25 * sum(orders))
    )


def test_rouge_is_a_mean_over_cases_and_an_empty_output_scores_nothing():
    assert rouge(["The loan is DUE", ""], ["the loan is due.", "the loan is due."]) == (50, 50, 50)


@pytest.mark.parametrize(
    ("sentence", "foreign"),
    [
        ("借款50000元，期限3个月。", False),
        ("借款５００００元。", False),
        ("借款5000元。", True),
        ("利率3.5%。", True),
        ("应予支持。", False),
    ],
)
def test_a_number_is_foreign_unless_the_case_has_it_whole(sentence, foreign):
    assert has_foreign_number(sentence, "借款50000，5日后交付。", "期限3个月。") is foreign
