"""Near-identical cases: the precedent's sentence fits word for word, except for what belongs to its own case.

The names are made-up strings in the form of ordinary full names, since that form is what is being tested.
"""

import pytest

from glossator_models.revision.learnt import Learnt
from glossator_models.revision.names import find_names
from glossator_models.revision.outcomes import Outcomes
from glossator_models.revision.precedents import Precedent, Precedents
from glossator_models.revision.reading import Reading
from glossator_models.revision.reviser import Reviser

OPENING, CLOSING = "本院认为，合法的借贷关系受法律保护。", "依照有关规定，判决如下："
LAW, ORDER = "A loan must be repaid when it falls due. ", "The claim is allowed."


def shown(theirs, sentence, ours, *, copies=1, around=(OPENING, CLOSING), our_closing=None):
    """Every sentence offered for our facts by a reviser that knows only their case."""
    before, after = around
    precedent = Precedent.of("theirs", Reading.of(theirs, before + after), sentence, len(before))
    reviser = Reviser(Precedents.of([precedent] * copies), Learnt())
    revision = reviser.revise(ours, before + (our_closing or after), len(before))
    return [revision.sentence, *(one.sentence for one in revision.alternatives)]


def loan(lender, borrower, amount):
    return f"经审理查明，被告{borrower}向原告{lender}借款{amount}。到期后，被告{borrower}拖欠至今。"


def test_a_precedent_is_refilled_with_this_cases_parties_and_amount():
    sentence = "被告李某向原告张某借款8000元的事实清楚。"
    best, *_ = shown(loan("张某", "李某", "8000元"), sentence, loan("王建国", "赵丽华", "65000元"))
    assert best == "被告赵丽华向原告王建国借款65000元的事实清楚。"


CHINESE = [
    *("孙志强", "高峰", "向阳", "欧阳明", "买买提", "周某", "小芳", "宏图公司", "青岛市", "Acme"),
    *("3000元", "5000元", "叁万元", "五千元", "两万", "３０００元", "百分之六", "三个月"),
    *("2019年5月1日", "二〇一九年五月一日", "五月一日", "（2019）京01民初12号"),
]


@pytest.mark.parametrize("copies", [1, 15])
@pytest.mark.parametrize("in_their_facts", [True, False])
def test_nothing_particular_to_a_chinese_precedent_is_shown(copies, in_their_facts):
    ours = loan("王某", "赵某", "65000元")
    leaked = []
    for foreign in CHINESE:
        theirs = loan("张某", "李某", "8000元") + (f"另涉及{foreign}。" if in_their_facts else "")
        sentence = f"被告李某向原告张某借款8000元的事实清楚，另涉及{foreign}，证据确实充分。"
        text = "".join(shown(theirs, sentence, ours, copies=copies)).replace("65000元", "")
        assert "证据确实充分" in text
        leaked += [item for item in (foreign, "张某", "李某", "8000") if item in text]
    assert leaked == []


def test_this_cases_figures_and_names_are_not_recombined():
    ours = loan("王建国", "赵丽华", "65000元") + "2019年5月8日、2020年6月1日两次催要，被告拖欠至今。"
    for foreign in ("2019年6月1日", "王丽华"):
        sentence = f"被告拖欠至今，{foreign}催要，事实清楚。"
        assert foreign not in "".join(shown(loan("张某", "李某", "8000元"), sentence, ours))


ENGLISH = [
    *("Mr. Roe", "Brown", "Jane Doe", "Acme Ltd", "O'Roe", "Müller", "$7,000", "$5", "seven thousand dollars"),
    *("May 3, 2019", "last March", "2019", "No. 19-cv-123", "thirty days", "John Major"),
]


@pytest.mark.parametrize("copies", [1, 15])
def test_nothing_particular_to_an_english_precedent_is_shown(copies):
    facts = "The lender advanced $5,400 to John Doe and Mary Major. The borrower kept the money."
    plain = "Here the borrower plainly kept the money."
    assert shown(facts, plain, facts, copies=copies, around=(LAW, ORDER))[0] == plain
    for foreign in ENGLISH:
        for sentence in (f"Here the borrower kept the money with {foreign}.", f"{foreign} plainly kept the money."):
            offered = shown(facts, sentence, facts, copies=copies, around=(LAW, ORDER))
            assert foreign not in " ".join(offered).replace("$5,400", "")


INJURY = "经审理查明，被告人{}将被害人打伤，致其{}。案发后，被告人{}。"


@pytest.mark.parametrize(
    ("sentence", "ours", "closing", "wrong"),
    [
        ("被告人致被害人轻伤，事实清楚。", INJURY.format("王某", "重伤", "投案"), None, "轻伤"),
        ("被告人取得被害人谅解，事实清楚。", INJURY.format("王某", "轻伤", "未取得被害人谅解"), None, "人取得"),
        ("被告人投案，系自首。", INJURY.format("王某", "轻伤", "投案"), "被告人不构成自首。", "系自首"),
        ("被告人投案，对其辩解不予采纳。", INJURY.format("王某", "轻伤", "投案"), "对其辩解予以采纳。", "不予"),
        ("被告人将被害人打伤，应予惩处。", INJURY.format("王某", "轻伤", "投案"), "被告人不负刑事责任。", "惩处"),
        ("被告人将被害人打伤，应予惩处。", INJURY.format("王某", "轻伤", "投案"), "可以免予刑事处罚。", "惩处"),
        ("被告人投案，可以从轻处罚。", INJURY.format("王某", "轻伤", "投案"), "可以免予刑事处罚。", "从轻"),
        ("被告人故意伤害他人，事实清楚。", "经审理查明，被告人王某收购他人赃物。", None, "伤害"),
        ("被告人致一人轻伤，事实清楚。", INJURY.format("王某", "轻伤", "赔偿三被害人"), None, "一人"),
        ("上诉人将被害人打伤，事实清楚。", INJURY.format("王某", "轻伤", "投案"), None, "上诉人"),
        ("原告向被告借款，事实清楚。", loan("王某", "赵某", "65000元"), None, "原告向被告"),
    ],
)
def test_a_precedents_finding_is_not_borrowed_against_this_case(sentence, ours, closing, wrong):
    theirs = "经审理查明，被告人张某将被害人打伤。"
    assert wrong not in "".join(shown(theirs, sentence, ours, copies=3, our_closing=closing))


THEIRS = "经审理查明，被告人张某将被害人打伤。"
HURT, KILLED = "经审理查明，被告人王某将被害人打伤。", "经审理查明，被告人王某将被害人打伤，致其死亡。"
PAID = "被告人积极赔偿被害人的经济损失。"


@pytest.mark.parametrize(
    ("sentence", "borne_out", "not_borne_out"),
    [
        (PAID, "被告人赔偿被害人经济损失8000元。", "双方达成协议，由被告人赔偿被害人经济损失8000元。"),
        (PAID, "被告人赔偿被害人经济损失8000元。", "被害人要求被告人赔偿经济损失8000元。"),
        (PAID, "被告人赔偿被害人经济损失8000元。", "被告人赔偿被害人部分医疗费800元。"),
        (PAID, "被告人赔偿被害人经济损失8000元。", "保险公司赔偿被害人经济损失8000元。"),
        (PAID, "被告人赔偿被害人经济损失8000元。", "被告人赔偿被害人经济损失8000元，已部分履行。"),
        ("被告人的行为构成故意伤害罪。", "公诉机关指控其犯故意伤害罪。", "被告人辩称其行为构成故意伤害罪。"),
        ("被告人系初犯。", "被告人王某系初犯。", "辩护人提出被告人系初犯。"),
        ("被告人系初犯。", "被告人王某系初犯。", "第一条规定，系初犯的，可以从宽。"),
        ("被告人逃逸。", "案发后被告人王某逃逸。", "被告人王某离开现场，不属于逃逸。"),
        ("被告人已经道歉。", "被告人王某当面向被害人道歉。", "被告人王某离开现场。"),
        ("被告人的伤害行为造成轻伤。", "伤害行为造成被害人轻伤。", "伤害行为造成被害人轻伤，其弟重伤。"),
    ],
)
def test_a_finding_is_borrowed_only_where_the_court_states_it(sentence, borne_out, not_borne_out):
    assert sentence in shown(THEIRS, sentence, HURT + borne_out, copies=3)
    assert sentence not in shown(THEIRS, sentence, HURT + not_borne_out, copies=3)


@pytest.mark.parametrize(
    ("ours", "reworded"),
    [
        (HURT + "被告人的亲属赔偿被害人经济损失8000元。", "被告人通过亲属积极赔偿被害人的经济损失。"),
        (KILLED + "被告人赔偿被害人亲属经济损失8000元。", "被告人积极赔偿被害人亲属的经济损失。"),
    ],
)
def test_a_borrowed_payment_names_the_kin_who_made_or_took_it(ours, reworded):
    offered = shown(THEIRS, PAID, ours, copies=3)
    assert reworded in offered
    assert PAID not in offered


def test_a_statement_that_points_back_is_not_put_after_other_words():
    facts = "被告出售人参一盒。被告另出售茶叶一盒，茶叶已过期。原告退回该商品。"
    offered = shown(facts, "被告出售人参一盒，原告退回该商品。", facts.replace("一盒", "两盒"), copies=3)
    assert [one for one in offered if "人参" in one]
    assert not [one for one in offered if "人参" in one and "该商品" in one and "茶叶" not in one]


def test_what_a_party_says_is_not_put_after_the_courts_opening_formula():
    facts = "公诉机关认为，被告人王某销售假药，应当追究刑事责任。"
    precedent = Precedent.of("theirs", Reading.of(THEIRS, CLOSING), "本院认为，被告人张某销售假药。", 0)
    revision = Reviser(Precedents.of([precedent] * 3), Learnt()).revise(facts, CLOSING, 0)
    offered = [revision.sentence, *(one.sentence for one in revision.alternatives)]
    assert not [one for one in offered if one.startswith("本院认为，公诉机关")]


def test_no_gap_is_found_inside_a_quotation():
    draft = "本院认为，合同有效。该法规定“借款应当返还。利息应当支付。不得拖欠。”故应支持。"
    reading = Reading.of(loan("王某", "赵某", "65000元"), draft)
    inside = [draft.index("“") < reading.position_of(gap) < draft.index("”") for gap in range(len(reading.draft) + 1)]
    assert reading.quoted_gaps.tolist() == inside


@pytest.mark.parametrize(("dead", "allowed"), [("朱某", True), ("朱某和葛某", False)])
def test_the_dead_are_counted_by_their_names_too(dead, allowed):
    assert Outcomes(Reading.of(f"事故致乘客{dead}死亡。", CLOSING)).allow("致一人死亡，") is allowed


def test_two_parties_with_one_masked_surname_are_told_apart():
    text = "上诉人连某阳与连某仁争执。连某阳推倒连某仁。连某仁受伤，连某阳离开。"
    assert find_names(text) == {"连某阳", "连某仁"}
    text = "被告人韦某付到场。被告人韦某付动手。证人韦某报警。被告人韦某付离开。"
    assert find_names(text) == {"韦某付", "韦某"}


@pytest.mark.parametrize(
    "claim",
    [
        "被告销售过期食品，侵害了原告的权益，故诉至法院。",
        "被告提交照片，证明食品并未过期。",
        "被告销售食品，我发现已经过期。",
    ],
)
def test_a_partys_allegation_in_the_facts_is_not_offered_as_a_finding(claim):
    offered = shown(THEIRS, "被告销售食品。", "原告向被告购买食品一盒。" + claim)
    assert offered[0].startswith(("原告向被告购买", "被告销售食品"))
    assert "过期" not in "".join(offered)


def test_an_english_finding_is_borrowed_only_if_the_facts_state_it():
    sentence = "The court finds that the borrower repaid the loan."
    theirs = "The lender advanced the money. The borrower repaid the loan."

    def offered(ours):
        return shown(theirs, sentence, f"The lender advanced the money. {ours}", around=(LAW, ORDER))

    assert sentence in offered("In the end the borrower repaid the loan.")
    assert sentence not in offered("The borrower never repaid the loan.")
    assert sentence not in offered("A witness said the borrower repaid the loan.")
