import pytest

from glossator_models.revision.figures import unsupported_figures

CHINESE = "2021年3月6日，被告借款50000元。同年9月12日偿还1.5万元。"
ENGLISH = "On 4 March 2021 Party A lent $50,000. On June 10 Party B repaid $1.5 million."


def flagged(facts, draft):
    return [draft[start:end] for start, end in unsupported_figures(facts, draft)]


@pytest.mark.parametrize(
    "same",
    [
        "5万元",
        "伍万元",
        "五万元",
        "50,000.00元",
        "５００００元",
        "15000元",
        "二〇二一年三月六日",
        "2021年9月12日",
        "2021年3月",
    ],
)
def test_a_chinese_figure_written_another_way_is_not_flagged(same):
    assert flagged(CHINESE, f"本院确认{same}属实。") == []


@pytest.mark.parametrize(
    "other", ["5000元", "六万元", "叁万圆", "500000元", "2021年3月7日", "2020年9月12日", "二〇二二年"]
)
def test_a_chinese_figure_that_the_facts_lack_is_flagged(other):
    assert flagged(CHINESE, f"本院确认{other}属实。") == [other]


@pytest.mark.parametrize(
    "same",
    ["$50000", "fifty thousand dollars", "$1,500,000", "March 4, 2021", "2021-03-04", "10 June 2021", "March 2021"],
)
def test_an_english_figure_written_another_way_is_not_flagged(same):
    assert flagged(ENGLISH, f"We accept {same} as proved.") == []


@pytest.mark.parametrize("other", ["$5,000", "sixty thousand dollars", "March 5, 2021", "4 April 2021", "May 2021"])
def test_an_english_figure_that_the_facts_lack_is_flagged(other):
    assert flagged(ENGLISH, f"We accept {other} as proved.") == [other]


def test_section_numbers_are_neither_amounts_nor_dates():
    assert flagged(CHINESE, "依照第一百三十三条，判决如下：") == flagged(ENGLISH, "Section 12 may apply.") == []
