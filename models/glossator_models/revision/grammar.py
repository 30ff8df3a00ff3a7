"""What a Chinese clause's wording says about where a sentence can be cut and joined."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import rjieba

from glossator_models.revision.names import ROLES
from glossator_models.revision.reading import Sentence
from glossator_models.revision.slots import SLOT

OPENING = re.compile("(?:本院|法院|本庭)(?:经?[再审][理查审]后?)?认为[，：,:]?$")
_PARTY = re.compile(rf"(?:⟨[^$⟩]*⟩|原、被告|双方|公诉机关|[二两三]?(?:{ROLES}))(?!的|之)")
_WHEN = re.compile(r"\d{4}年|案发后|事故发生后|[归到]案后")
_DATED = re.compile(r"\d[年月日时]|[次当同][日天年月]")
_RESULT = re.compile("致|造成|导致|并|且|取得|得到")
_NEW_STEP = re.compile("并|且|后|随后|但|其中|经|现|同时|致")
_REPORTS = re.compile(
    "(?<![名简职昵])称|主张|(?<!本院)认为|约定|载明|规定|要求|请求|内容|如下|提出|指出|显示|表示(?!谅解)|陈述|证实|写明|承诺|判决|诉请"
    "|^(?:如(?!实)|若)|的[，,]$|[：:]$"
)
_LEADS_ON = re.compile(
    r"^(?:虽|尽管|即[使便]|如(?!实)|若|根据|依[据照]|按照|关于|针?对于?(?!.*(?:[应可予了]|表示|进行))|当(?!庭|场|[日天即])|"
    r"经(?!.*(?:死亡|[轻重]伤|构成|责任))|在(?!.*[了并])|自(?!愿|动|首)|截[至止]|综上|据此|至\d)"
    r"|(?:(?<![原起病死])因(?!此|而)|由于|为了|^为|⟩为)(?!.*(?:而|发生|产生|致|造成|被(?!告|害|上)))|[虽].*"
    r"|(?:[时后前中间许日月年分处下内称明定为是的等由]|左右|凌晨|[上中下]午|晚上?|之[际机]|事宜|部分|问题|指控|查|需要|起|止)[，,]$|[：:]$"
)
_DANGLING = re.compile(
    r"[（(]?[\d一二三四五六七八九十]+(?:[、）)]|[.．](?:\D|\d{4}年))|[”；，）]|[^“]*”|随?后(?!果|续)|但|遂|另(?!一)|又|同时|其中|为此|而且|"
    r"[^\d]*(?:同[日年月]|[当次]日|在此|此后|继续|该(?:判决|裁定|案|院)|判决生效)"
)
_REFERS = re.compile(r"(?<!应)该(?!起?事故)|上述(?!犯罪|事实)|^(?:故(?!意)|因此|据此)|继续|(?<![人刚])才[将把被能]")
_CONCLUDES = re.compile("(?:处罚|惩处|刑事责任)[，。；]$")
# "I" or "you" outside quotation marks: testimony, or a letter.
_PERSONAL = re.compile("(?:^|”)[^“”]*(?:你|(?<!自)我(?![国院省市]))")
_EVIDENCE = re.compile(r"^(?:认定)?(?:上述|以上)(?:犯罪)?事实|(?:证实|为证|佐证|在卷|在案|足以认定)[，。；,;]*$")
# A plaintiff's grievance and the purpose of a party's exhibit are told with no word for "says".
_ALLEGED = re.compile("(?:违反|侵[害犯]|违约|欺诈).*(?:诉至|诉请)|提[交供].*[，,](?:拟|欲|用?以)?证明")
_HEADING = re.compile(r".{0,14}(?:查明|指控|认定)(?:以下|如下)?(?:的?(?:案件|本案)?事实)?(?:如下)?[，：；,:]$")


class Joints(NamedTuple):
    """How a clause can meet others. The only clause of a sentence opens and closes."""

    opens: bool
    closes: bool
    leads_on: bool
    """It is incomplete without the next clause."""
    subject: bool
    """It begins with a party."""
    result: bool
    """It continues from whatever its subject did before."""
    refers: bool
    """It points back, and would mean something else after other words."""
    concludes: bool
    dated: bool
    reported: bool
    """It is what a party says, what a document provides, or what holds on a condition."""
    reports: bool
    """The same is true of the next clause."""


def joints(sentence: Sentence, *, of_facts: bool) -> Iterator[Joints]:
    """One per clause. A sentence of the facts may be cut in more places, since it needs no conclusion."""
    parts = [clause.hidden.strip() for clause in sentence.clauses]
    # A list of the evidence or an allegation is no finding, and none of it reads well alone.
    reported = listing = of_facts and (any(map(_EVIDENCE.search, parts)) or bool(_ALLEGED.search(sentence.hidden)))
    # A sentence that closes a quotation which it did not open starts in the middle of somebody's words.
    reported = reported or bool(re.match("[^“]*”", sentence.hidden) or _PERSONAL.search(sentence.hidden))
    for place, part in enumerate(parts):
        before = parts[place - 1] if place else ""
        after = parts[place + 1] if place + 1 < len(parts) else ""
        subject = bool(_PARTY.match(part))
        heading = of_facts and place == 0 and bool(_HEADING.match(part))
        leads_on = bool(after) and (bool(_LEADS_ON.search(part)) or not _has_verb(part))
        fresh = not before or OPENING.match(before) or (of_facts and place == 1 and _HEADING.match(before))
        starts = fresh or subject or _WHEN.match(part)
        ends = part[-1:] in "；;" or (of_facts and any(one.match(after) for one in (_PARTY, _WHEN, _NEW_STEP)))
        reports = reported or (bool(_REPORTS.search(part)) and not heading and not OPENING.match(part))
        # An opening such as 此后， or 庭审中， stands or falls with the clause that it introduces.
        whole = [part, after] if leads_on and not _DATED.search(part) and not OPENING.match(part) else [part]
        yield Joints(
            opens=bool(starts) and not (reported or heading or any(map(_DANGLING.match, whole))),
            closes=bool(ends) and not (leads_on or listing) if after else _is_complete(part),
            leads_on=leads_on,
            subject=subject,
            result=bool(_RESULT.match(part)),
            refers=any(map(_REFERS.search, whole)),
            concludes=bool(_CONCLUDES.search(part)),
            dated=bool(_DATED.search(part)),
            reported=reported,
            reports=reports,
        )
        reported = reports


def _is_complete(part: str) -> bool:
    return not part.endswith(("：", ":")) and part.count("“") <= part.count("”")


def _has_verb(hidden: str) -> bool:
    # Set phrases and adjectives are predicates too: 事实清楚, 自愿认罪.
    return any(tag[0] in "vail" for _, tag in rjieba.tag(re.sub(ROLES, "，", SLOT.sub("，", hidden))))
