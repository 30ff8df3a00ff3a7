"""Keeping a borrowed clause from deciding the case, or from saying the opposite of what the case says."""

import re
from functools import cached_property

from glossator_models.revision.reading import Reading
from glossator_models.revision.words import is_chinese, is_word, tokenize, words

_NOT = "(?:不|未|没有|无法|难以|并非)[予能应得以再足]{0,2}"
_REFUSAL = f"{_NOT}(?:支持|采纳|采信|成立|认定|准许|确认|构成)|驳回|依据不足|证据不足|无据|缺乏.{{0,6}}依据"
_OWES = "应[^，。；]{0,14}(?:赔偿|支付|承担|返还|偿还|给付|退还|归还)"
_KIN = "(?:被害人|受害人|死者)[^，。；与和对]{0,5}[亲家]属"
_ACQUITS = (
    "不负刑事责任|宣告[^，。]*无罪|不构成犯罪[，。](?![^。]*不予?[采支成])|指控[^。]*(?:不能?成立|不当)|"
    "(?:其|的)行为[属系是]于?正当防卫[，。](?![^。]*不[予能]?[采支成])|有权(?:自卫|防卫)"
)
# A finding, the words that must be in the case for it to be borrowed, and the words that rule it out.
_FINDINGS = [
    (re.compile(claim), re.compile(needs), re.compile(against or "(?!)"))
    for claim, needs, against in (
        (_REFUSAL, "(?!)", ""),
        ("支持|准许|于法有据", "指控", f"指控[^。]*(?:{_NOT}(?:支持|成立)|不当|有误)"),
        ("采纳|采信", "(?!)", ""),
        (
            "维持|并无不当|正确|适当|合法$",
            "维持|并无不当|上诉[^。]*不能?成立",
            "纠正|改判|撤销|(?<!无)不当|有误|错误|过重",
        ),
        ("撤销|纠正|改判|(?<!无)不当|错误|有误|无效|违法$|解除|离婚", "(?!)", ""),
        (
            "自首",
            "自首|投案",
            f"{_NOT}(?:认定|构成|属于?|是|具有|符合)?为?自首|自首[^。]*{_NOT}(?:采纳|成立|支持)",
        ),
        ("从轻|从宽", "从轻|从宽|谅解|自首|投案|如实|认罪|赔偿|无异议", f"{_NOT}(?:对其)?从轻"),
        ("减轻", "减轻", f"{_NOT}(?:对其)?减轻"),
        ("缓刑", "缓刑|第七十二条", f"(?:{_NOT}|不宜)[^，。]*缓刑|缓刑[^。]*{_NOT}(?:采纳|支持)"),
        ("谅解", "谅解", f"{_NOT}[^，。]{{0,10}}谅解"),
        ("赔偿了|已.{0,2}赔偿|积极赔偿", "赔偿|赔付", f"{_NOT}[^，。]{{0,6}}赔偿"),
        ("如实|认罪|坦白", "如实|认罪|坦白|无异议|自首|供认", f"(?:{_NOT}|拒不)(?:如实|认罪|供认)|翻供"),
        (_OWES, _OWES, f"{_REFUSAL}|{_NOT}(?:承担|赔偿|支付|返还)"),
        ("(?:合同|劳动|借贷)(?:法律)?关系", "合同|劳动|借", f"(?:不存在|{_NOT}(?:成立|建立|形成))[^，。]*关系|无效"),
        ("惩处|应予?处罚|刑事责任|构成[^，]*罪|故意伤害他人|罪名[^，]*成立", "", _ACQUITS),
        ("惩处|应予?[^，]{0,4}处罚|刑罚|刑事责任", "", "免[予于除]"),
        ("伤害", "伤害|[轻重]伤|打伤", ""),
        ("投案", "投案|自首", ""),
        ("交通|肇事|驾驶", "交通|肇事|驾驶", ""),
        ("处罚决定", "处罚决定", "不予(?:行政)?处罚"),
        ("上诉|二审", "上诉|二审", ""),
        ("再审", "再审", ""),
        ("被告人|公诉|刑律|刑事|罪|违反交通", "被告人|公诉|罪", ""),
        (_KIN, f"{_KIN}|死亡", ""),
        ("一人", "", "(?:[二两三四五多]|[2-9])人(?:当场)?(?:死亡|[轻重]伤)|[二两三四五各][名位]?被害人"),
        (
            "违约|欺诈|过错|侵权|有效",
            "违约|欺诈|过错|侵权|有效",
            f"{_NOT}[^，。]{{0,6}}(?:违约|欺诈|过错|侵权)|无效|无过错",
        ),
    )
]
# These must be in the case in the very same words.
_EXACT = re.compile(
    r"(?:全部|主要|次要|同等|连带)责任|轻微伤|[轻重]伤(?:[一二]级)?|死亡|逃逸|累犯|从重|免[予于除]|立功|未遂|[主从]犯|前科|[醉饮]酒|酒后|"
    r"盗窃|诈骗|抢劫|受贿|贪污|毒品|杀人|走私|非法占有|"
    r"无证|防卫过当|认罪认罚|持[刀械]|(?<=构成)[^，。；]{2,14}?罪|(?<=犯)(?!罪)[^，。；的]{2,14}?罪(?!行)"
)
_NEGATION = re.compile(r"\b(?:not|no|never|neither|nor|without|cannot|against)\b|n['’]t\b", re.IGNORECASE)
_CHINESE_NEGATION = re.compile("(?:没有|并非|未能?|无|不)(?P<what>[^，。；、]{1,2})")
_PARTY = "被上诉人|上诉人|被申请人|申请人|第三人|原告|被告(?!人)"
# Who did it to whom.
_DIRECTED = re.compile(
    f"({_PARTY})[^，。；、与和]*?(向|给|欠|借|付|赔偿|返还|殴打|对|从|在|为)[^，。；]{{0,4}}?({_PARTY})"
)
_FORMULA = re.compile(r"(?:(?:The|This) \w+|We|I) (?:also |further )?(?:finds?|notes?)(?: as a fact)? that ")
_HEARSAY = re.compile(r"\b(?:that|if|whether|unless|sa(?:id|ys?)|claim\w*|alleg\w+|den(?:y|ie[sd]))\b", re.IGNORECASE)
_RULING = re.compile(
    r"\b(?:grant|den[iy]|dismiss|allow|affirm|revers|remand|warrant|entitle|liab|guilt|award|prevail|succe|fail|"
    r"preponder|equipoise|find|found|conclu|h[eo]ld|establish|satisf|met\b|credib|probative|persua|outweigh)",
    re.IGNORECASE,
)


class Outcomes:
    """What one case's facts and draft have settled."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._text = reading, reading.text

    def allow(self, clause: str) -> bool:
        """Whether the case bears out every finding and every denial in `clause`."""
        if not is_chinese(clause):
            return self._allow_spaced(clause)
        body = clause.rstrip("，。；：,;:")
        return (
            all(found in self._text for found in _EXACT.findall(body))
            and all(found[0] in self._text for found in _CHINESE_NEGATION.finditer(body))
            and all(direction in self._directions for direction in _DIRECTED.findall(body))
            and not any(claim.search(body) for claim in self._unfounded)
            and not self._denies(body)
        )

    def _allow_spaced(self, sentence: str) -> bool:
        """An English finding turns on one word anywhere in a long sentence. So none is borrowed, unless it is a
        court's formula ("The court finds that") around words that the facts state in a row."""
        framed = _FORMULA.match(sentence)
        if framed:
            found = " ".join(words(sentence[framed.end() :]))
            return any(found and f" {found} " in fact for fact in self._asserted)
        return not (_RULING.search(sentence) or _NEGATION.search(sentence) or self._denies(sentence))

    @cached_property
    def _asserted(self) -> list[str]:
        """The words of each fact sentence that neither denies nor reports."""
        facts = (self._reading.slots.reveal(sentence.hidden) for sentence in self._reading.facts)
        return [f" {' '.join(words(fact))} " for fact in facts if not (_NEGATION.search(fact) or _HEARSAY.search(fact))]

    @cached_property
    def _directions(self) -> frozenset[tuple[str, str, str]]:
        return frozenset(_DIRECTED.findall(self._text))

    @cached_property
    def _unfounded(self) -> list[re.Pattern[str]]:
        return [
            claim for claim, needs, against in _FINDINGS if not needs.search(self._text) or against.search(self._text)
        ]

    @cached_property
    def _only_denied(self) -> frozenset[str]:
        """The words that the case uses only in a denial."""
        denied, stated = set[str](), set[str]()
        for clause in re.split(r"[，。；;\n]|[,.]\s", self._text.lower()):
            negation = _NEGATION.search(clause) or re.search("没有|并非|未|不(?!同|久|慎|当|服)|无(?!异议)", clause)
            cut = negation.end() if negation else len(clause)
            stated.update(tokenize(clause[:cut]))
            denied.update(tokenize(clause[cut:]))
        return frozenset(word for word in denied - stated if len(word) > (3 if word.isascii() else 1))

    def _denies(self, clause: str) -> bool:
        if _CHINESE_NEGATION.search(clause):
            return False
        return any(is_word(token) and token in self._only_denied for token in tokenize(clause.lower()))
