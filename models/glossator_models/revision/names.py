"""Finding the names of people and organisations in a case, with their roles in it."""

import re
from collections import Counter
from collections.abc import Iterator

import rjieba

from glossator_models.revision.words import HAN

SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范金石廖贾夏韦"
    "傅白邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹耿焦俞柳"
    "芦纪舒柯阮裴霍涂苗谷盛曲翁冉骆蓝路游辛靳欧柴蒙鲍华喻祁蒲房滕屈饶牟艾尤阳穆农司卓古吉缪简车项褚娄窦戚岑景党宫费卜冷晏席卫米"
    "柏宗瞿桂佟臧闵苟邬卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩佘池麻苑迟邝官封谈匡鞠惠荆乐冀郁胥南班储栗燕楚鄢劳谌奚皮粟冼蔺楼"
    "盘满闻厉伊仝郜海阚花权强帅屠豆朴盖练廉禹井祖漆巴丰卿狄计索宣晋芮扈晁阙浦戈伏鹿薄邸雍辜羊乌母裘亓修邰赫杭况宿鲜印逯隆茹诸慕"
    "危玉银亢嵇哈湛宾戎勾茅利於呼居揭尉冶斯束檀衣展阴昝智幸奉植衡富尧闭兰殷洪赖季毕童凌梅宁尚甘祝包单成管高曾萧"
)
# These are as often a preposition, a verb or an adverb.
WEAK_SURNAMES = "于向方应时任付万常申关左连解全和明查原平"
_SURNAME = f"(?:欧阳|司马|上官|诸葛|东方|皇甫|令狐|[{SURNAMES}{WEAK_SURNAMES}])"
ROLES = (
    "被告人|被上诉人|上诉人|被申请人|申请人|被害人|受害人|被执行人|"
    "第三人|案外人|证人|辩护人|代理人|原告人|自诉人|原告|被告|死者"
)
_ENGLISH_ROLES = "plaintiff|defendant|appellant|appellee|petitioner|respondent|claimant|applicant|accused|victim"
ORGANISATIONS = (
    "公司|支行|分行|银行|信用社|合作社|医院|学校|中学|小学|大学|集团|商行|超市|酒店|中心|政府|委员会|局|厂|店"
)
_FUNCTION_WORDS = "的在于向与和及对将为系是未已应到从由因以等所其不无有并就被称均也又"

_MASKED = re.compile(rf"(?:{_SURNAME}|(?<=人)[{HAN}])[某×＊*XxＸ]{{1,2}}(?:[甲乙丙丁戊己庚]|\d(?![\d年月日时万元.]))?")
_CUED = re.compile(rf"(?:{ROLES})[）)]?(?=({_SURNAME}[{HAN}]{{1,2}}))")
_CUED_ORGANISATION = re.compile(
    rf"(?:{ROLES})[）)]?((?:(?![{_FUNCTION_WORDS}]|{ROLES})[{HAN}A-Z×（）()]){{2,24}}?(?:{ORGANISATIONS})"
    rf"(?:(?:(?![{_FUNCTION_WORDS}])[{HAN}]){{1,8}}?(?:[分支]?公司|[分支][行局]))?)"
)
_CAPITALISED = r"[A-Z][\w'’&-]*\w(?: (?:[A-Z]\.|[A-Z][\w&-]*\w)){0,4}"
_ENGLISH = re.compile(rf"\b(?i:{_ENGLISH_ROLES}),? ((?:M[rs]s?\.? |Dr\.? )?{_CAPITALISED})")
ROLE_BEFORE = re.compile(rf"(?:({ROLES})[）)]?|\b((?i:{_ENGLISH_ROLES})),? )$")
_LONGEST_ROLE = 12
_GOING = frozenset({"送往", "入住", "前往", "转入", "住院", "送至", "进入", "提交", "提供", "经营", "购买", "驾驶"})
_GENERIC = re.compile(f"(?:保险|该|本|某|[{HAN}]?[险资])(?:{ORGANISATIONS})")


def find_names(text: str) -> set[str]:
    """The names that a role introduces or that are masked (张某), and other personal names that recur."""
    names = {whole for name in set(_MASKED.findall(text)) for whole in _masked(text, name)}
    names |= {name for start in set(_CUED.findall(text)) if (name := _personal(text, start))}
    names |= {name for name in _CUED_ORGANISATION.findall(text) if _is_organisation(name)}
    names |= {re.sub("['’]s$", "", name) for name in _ENGLISH.findall(text)}
    recurring = (word for word, count in Counter(_tagged(text)).items() if count > 1)
    names |= {word for word in recurring if not any(word[:2] in name for name in names)}
    # A name cut short in one place is not a second person.
    longer = {name[:2]: text.count(name) for name in sorted(names) if len(name) == 3 and not _MASKED.match(name)}
    return {name for name in names if name not in longer or text.count(name) > longer[name] + 1}


def role_before(text: str, offset: int) -> str | None:
    """The role that ends at `offset`, as in 被告人 or "defendant "."""
    match = ROLE_BEFORE.search(text, max(0, offset - _LONGEST_ROLE), offset)
    return (match[1] or match[2].lower()) if match else None


def is_surname(character: str) -> bool:
    return character in SURNAMES or character in WEAK_SURNAMES


def _tagged(text: str) -> Iterator[str]:
    for word, tag in rjieba.tag(text):
        if tag.startswith("nr") and 1 < len(word) < 4 and word[0] in SURNAMES and not rjieba.has_word(word):
            yield word


def _masked(text: str, name: str) -> list[str]:
    """张某, or 张某明 and 张某华 if those are the only ways in which it goes on: anywhere, or after one role."""
    mentions = re.findall(f"({ROLES})?{re.escape(name)}(?=(.?))", text) if len(name) == 2 else []
    longer = set[str]()
    for role in {None, *(role for role, _ in mentions if role)}:
        following = Counter(last for before, last in mentions if role in (None, before))
        if all(count > 2 and _may_end_name(last) for last, count in following.items()):
            longer |= following.keys()
    whole = bool(mentions) and all(last in longer for _, last in mentions)
    return [name + last for last in longer] + [name] * (not whole)


def _personal(text: str, start: str) -> str | None:
    """Where the name ends that may begin `start`, the three or four characters after a role."""
    if "某" in start or start.startswith("陈述"):
        return None
    short, long = start[:-1] if len(start) > 2 else start, start
    tags = rjieba.tag(start)
    as_name = tags[0][0] if tags[0][1].startswith("nr") and len(tags[0][0]) > 1 else None
    shorts, longs = text.count(short), text.count(long)
    if as_name is None and (start[0] in WEAK_SURNAMES or rjieba.has_word(short) or shorts < 2):
        return None
    if shorts < 2:
        return as_name
    if longs >= 0.6 * shorts and longs > 1 and (as_name == long or _may_end_name(long[-1])):
        return long
    return short if as_name or not rjieba.has_word(start[1:]) else None


def _may_end_name(character: str) -> bool:
    return bool(re.fullmatch(f"[{HAN}]", character)) and character not in _FUNCTION_WORDS


def _is_organisation(name: str) -> bool:
    tags = rjieba.tag(name)
    narrates = tags[0][1] in ("v", "d", "p", "c") or any(word in _GOING or word.endswith("件") for word, _ in tags)
    return not (narrates or _MASKED.match(name) or _GENERIC.fullmatch(name))
