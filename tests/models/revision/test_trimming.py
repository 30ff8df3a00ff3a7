import numpy as np
import pytest

from glossator_models.revision.expectation import Expectation
from glossator_models.revision.reading import Reading
from glossator_models.revision.trimming import trimmed

PAID = "被告人王某一次性赔偿被害人赵某各项经济损失共计人民币8000元。"


def shown(facts, chance):
    reading = Reading.of(facts, "本院认为，事实清楚。")
    expectation = Expectation(reading.fact_terms, np.full(len(reading.fact_terms), chance), 20)
    return reading.slots.reveal(trimmed(reading.facts[0], reading, expectation).hidden)


@pytest.mark.parametrize(("chance", "sentence"), [(0.05, "被告人赔偿被害人经济损失。"), (0.5, PAID)])
def test_particulars_go_only_if_the_view_is_unlikely_to_repeat_them(chance, sentence):
    assert shown(PAID, chance) == sentence


def test_a_name_stays_where_two_people_have_the_role():
    assert shown(PAID + "被告人李某未赔偿。", 0.05) == "被告人王某赔偿被害人经济损失。"


@pytest.mark.parametrize(("aside", "kept"), [("（见收条）", ""), ("（尚未支付）", "（尚未支付）")])
def test_an_aside_that_qualifies_its_statement_stays(aside, kept):
    assert shown(f"被告人赔偿被害人医疗费{aside}。", 0.05) == f"被告人赔偿被害人医疗费{kept}。"
