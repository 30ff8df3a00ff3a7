"""The findings that a Chinese clause can make, and what a case must say for each to be made of it."""

from typing import NamedTuple

import regex

_NEVER = "(?!)"
_IN_CLAUSE = "[^，。；]"
_NOT = "(?:不|未|没有|无法|难以|并非)[予能应得以再足]{0,2}"
_REFUSAL = f"{_NOT}(?:支持|采纳|采信|成立|认定|准许|确认|构成)|驳回|依据不足|证据不足|无据|缺乏.{{0,6}}依据"
OWES = f"应{_IN_CLAUSE}{{0,14}}(?:赔偿|支付|承担|返还|偿还|给付|退还|归还)"
_VICTIM = "(?:被害人|受害人|死者)"
_KIN = f"{_VICTIM}[^，。；与和对]{{0,5}}[亲家]属"
_ACQUITS = (
    "(?<!的，属于正当防卫，)不负刑事责任|宣告[^，。]*无罪|不构成犯罪[，。](?![^。]*不予?[采支成])|指控[^。]*(?:不能?成立|不当)|"
    "(?:其|的)行为[属系是]于?正当防卫[，。](?![^。]*不[予能]?[采支成])|有权(?:自卫|防卫)"
)
_PAYS = f"(?<!应{_IN_CLAUSE}*)赔[偿付](?!协议|责任|问题|事宜|部分|凭证|和解|调解)"
# What an agreement provides (由…赔偿) is not yet paid.
_PAID = (
    f"(?<!(?:由|愿意|同意|协议书?、){_IN_CLAUSE}*){_PAYS}(?:了|[^。]*?(?:元|损失))|"
    f"{_PAYS}[^。]*(?:(?:履行|给付|支付)完毕|付清|已全[部额]履行)"
)
_UNPAID = (
    f"{_NOT}[^，。]{{0,6}}赔偿|部分履行|尚欠|余款|剩余|分期|另行|赔偿{_IN_CLAUSE}*部分(?!达成|已)|"
    f"被告人{_IN_CLAUSE}*应{_IN_CLAUSE}*赔偿"
)
_OF_THE_ACCUSED = f"(?<!(?:{_VICTIM}|[与和向对]|赔偿){_IN_CLAUSE}*)"
_THEIR_KIN = f"{_OF_THE_ACCUSED}(?:[亲家]属|家人|父|母|妻|丈夫)"
_THEIR_PEOPLE = f"(?:{_THEIR_KIN}|{_OF_THE_ACCUSED}(?:亲友|单位|车主|雇主))"
_OTHERS_PAID = f"{_THEIR_PEOPLE}[^。]*赔[偿付]|代[为其]{_IN_CLAUSE}{{0,6}}赔|保险公司{_IN_CLAUSE}*{_PAYS}"


class Finding(NamedTuple):
    claim: regex.Pattern[str]
    needs: regex.Pattern[str]
    """What the case must state, as more than a party's contention."""
    against: regex.Pattern[str]
    """What rules it out, whoever says it."""


def _compiled(*rules: tuple[str, str, str]) -> list[Finding]:
    return [
        Finding(*(regex.compile(part) for part in (claim, needs, against or _NEVER))) for claim, needs, against in rules
    ]


FINDINGS = _compiled(
    (_REFUSAL, _NEVER, ""),
    ("支持|准许|于法有据", "指控", f"指控[^。]*(?:{_NOT}(?:支持|成立)|不当|有误)"),
    ("采纳|采信|正当防卫", _NEVER, ""),
    # Each case has its own questions, and its parties their own arguments.
    ("是否|焦点|上诉(?:理由|意见)|辩护意见|辩解|辩称|主张|提出", _NEVER, ""),
    (
        "维持|并无不当|正确|[适得恰]当|合法$",
        "维持|并无不当|上诉[^。]*不能?成立",
        "(?<!是否)(?:纠正|改判|撤销|(?<!无)不当|有误|错误|过重)",
    ),
    ("准确", "", f"(?:定性|定罪|罪名)(?:不当|不准|错误|有误)|{_ACQUITS}"),
    ("事实清楚|证据确实|证据充分", "", "本院认为[^\n]*(?:事实不清|认定事实(?:错误|有误))|发回"),
    ("撤销|纠正|改判|(?<!无)不当|错误|有误|无效|违法$|解除|离婚", _NEVER, ""),
    (
        "自首",
        "自首|投案",
        f"{_NOT}(?:认定|构成|属于?|是|具有|符合)?为?自首|自首[^。]*{_NOT}(?:采纳|成立|支持)",
    ),
    ("从轻|从宽", "从轻|从宽|谅解|自首|投案|如实|认罪|赔偿|无异议", f"{_NOT}(?:对其)?从轻|免予刑事处罚"),
    ("减轻", "减轻", f"{_NOT}(?:对其)?减轻"),
    ("缓刑", "缓刑|第七十二条", f"(?:{_NOT}|不宜)[^，。]*缓刑|缓刑[^。]*{_NOT}(?:采纳|支持)"),
    ("谅解", "谅解", f"{_NOT}[^，。]{{0,10}}谅解"),
    (_PAYS, _PAID, _UNPAID),
    (f"(?<!{_THEIR_PEOPLE}.*){_PAYS}", "", _OTHERS_PAID),
    (f"{_THEIR_PEOPLE}.*{_PAYS}", f"{_THEIR_PEOPLE}[^。]*{_PAYS}", ""),
    # The dead neither forgive nor are paid.
    (f"{_VICTIM}(?!{_IN_CLAUSE}{{0,6}}[亲家]属).*(?:谅解|损失|协议)", "", "死亡|死者"),
    ("如实|坦白", "如实|坦白|自首|供认|第六十七条", ""),
    ("如实|认罪|坦白|态度", "如实|认罪|坦白|无异议|自首|供认", f"(?:{_NOT}|拒不)(?:如实|认罪|供认)|翻供"),
    (OWES, "", f"{_REFUSAL}|{_NOT}(?:承担|赔偿|支付|返还)"),
    (
        "(?:合同|劳动|借贷|买卖)(?:法律)?关系",
        "合同|劳动|借|购买",
        f"(?:不存在|{_NOT}(?:成立|建立|形成))[^，。]*关系|无效",
    ),
    ("惩处|应予?处罚|刑事责任|构成[^，]*罪|故意伤害他人|罪名[^，]*成立", "", _ACQUITS),
    ("惩处|应予?[^，]{0,4}处罚|刑罚|刑事责任", "", "免[予于除]"),
    ("伤害", "伤害|[轻重]伤|打伤", ""),
    ("故意[伤损]害", "", "故意杀人|过失致人"),
    ("投案", "投案|自首", ""),
    ("交通|肇事|驾驶", "交通|肇事|驾驶", ""),
    ("处罚决定", "处罚决定", "不予(?:行政)?处罚"),
    ("一人死亡", "", f"[和与及、](?:(?!致|造成){_IN_CLAUSE}){{2,14}}死亡|均{_IN_CLAUSE}*死亡|[二两三]死"),
    ("悔罪", "悔罪|悔改|赔偿|第七十二条", ""),
    ("一人", "", "(?:[二两三四五多]|[2-9])人(?:当场)?(?:死亡|[轻重]伤)|[二两三四五各][名位]?被害人"),
    (
        "违约|欺诈|过错|侵权|有效",
        "违约|欺诈|过错|侵权|有效",
        f"{_NOT}[^，。]{{0,6}}(?:违约|欺诈|过错|侵权)|无效|无过错",
    ),
)

PROCEDURE = _compiled(
    ("当庭|庭审", "当庭|庭审|开庭", ""),
    ("上诉|二审", "上诉|二审", ""),
    ("再审", "再审", ""),
    ("被告人|公诉|刑律|刑事|罪|违反交通", "被告人|公诉|罪", ""),
    (_KIN, f"{_KIN}|死亡", ""),
)
"""Roles and stages, which a clause takes for granted."""

REWORDINGS = [
    (regex.compile(case), regex.compile(place), words)
    for case, place, words in (
        (f"(?s)^(?=.*死亡).*{_KIN}", f"(?<={_VICTIM}[^，。；的属方各经]{{0,4}})(?=的?(?:各项|经济|损失|谅解))", "亲属"),
        (f"{_THEIR_KIN}[^。]*{_PAYS}", f"(?<!{_THEIR_PEOPLE}.*|积极|主动|得到)(?=(?:积极|主动)?{_PAYS})", "通过亲属"),
    )
]
"""What a case states, the place in a clause that is then wrong, and the words that put it right."""

OFFENCE = regex.compile(
    f"(?<=构成){_IN_CLAUSE}{{2,14}}?(?<![犯认])罪|(?<=(?<![初偶累主从])犯)(?!罪)[^，。；的]{{2,14}}?罪(?!行)"
)
GRADES = [regex.compile("(?:全部|主要|同等)责任"), regex.compile("[轻重]伤")]
"""A case that states two shares of the fault, or two degrees of injury, bears out neither."""

RULING = regex.compile(f"{_REFUSAL}|予以?(?:支持|采纳|采信|准许)")

VERBATIM = regex.compile(
    "(?:次要|连带)责任|轻微伤|[轻重]伤[一二]级|死亡|逃逸|累犯|从重|免[予于除]|立功|未遂|[主从初偶]犯|前科|[醉饮]酒|酒后|"
    "盗窃|诈骗|抢劫|受贿|贪污|毒品|杀人|走私|非法占有|无证|防卫过当|认罪认罚|持[刀械]|"
    # What something is, whose it is and how good it is are the court's conclusions.
    f"(?<=(?<![亲家])属于?|(?<![关联])系|^(?:故|均)?为|应归|享有)(?!于|自首|坦白){_IN_CLAUSE}+|{_IN_CLAUSE}{{2}}(?<!态度)(?:较|尚|良)[好差可]|"
    f"破裂|不符合{_IN_CLAUSE}+"
)
"""The case must state these in the very same words."""


def denial_of(words: str) -> str:
    """A pattern for a case's saying that `words` do not apply."""
    before = f"{_NOT}(?:构成|属于?|认定|存在|具有|是|系){_IN_CLAUSE}{{0,8}}"
    after = f"{_IN_CLAUSE}{{0,3}}(?:不当|不能?成立)"
    return f"{before}{regex.escape(words)}|{regex.escape(words)}{after}"


CONTENTION = regex.compile(
    "(?:[辩诉]称|上诉(?:称|认为|理由[是为：])|辩护(?:人认为|意见[是为：])|提出|所提|主张|要求|请求)(?![^。]*予以采纳)"
    "(?:(?!经查|本院|的(?:上诉理由|辩[护解]|意见))[^。])*|(?<=[条款项]规定)[^。]*"
)
"""From where a party begins to speak until the court answers, unless the court adopts it; and a statute's words."""
