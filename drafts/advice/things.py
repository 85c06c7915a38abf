"""Says whether two titles name the same dish, set meal or card, however alike their sentences are."""

import re
from enum import Enum, auto

from drafts.advice import parts
from knowledge.conflicts.measures import MONEY, split_measures
from knowledge.search import standardise
from knowledge.text.normalise import alphanumeric, normalise
from knowledge.text.numerals import NUMBER, value_of
from knowledge.text.qualifiers import codes_in

LONGEST_NAME = 14  # Characters.
_ASKING_THE_PRICE = re.compile("(?:一[份碗杯斤个])?(?:是?多少钱|怎么卖|什么价|的?价格|的?售价|的?价钱)\\??$")
_SIZE = re.compile(
    r"(?<![\u4e00-\u9fff])[大中小](?![\u4e00-\u9fff])|[大中小](?=[份碗杯盒号桶瓶])|[半整](?=[只份个])|[周月季年](?=卡)"
)
_SIZE_AND_UNIT = re.compile(f"(?:{_SIZE.pattern})[只个号桶瓶]?")
_COUNT = re.compile(rf"({NUMBER}|[单双])(人|寸|次|ml|l|g|斤|元|串|只装|个装)")
_UPGRADE = re.compile(r"[a-z\d]\+|plus|pro|max|升级版|豪华|加量|加大")
# These make no other thing of a name.
_DECORATION = re.compile("招牌|秘制|超值|特色|经典|新品|会员|套(?=餐)|[子儿]$|[份碗杯盒]|[罐瓶袋]装")
_RULE = re.compile(
    "费|[价钱]|优惠|活动|折|时间|送|范围|退|票|押金|满减|规|须知|赔|工资|自[取提]|停车|餐具|餐盒|充值|预[订约]"
)
_SAME_WORDS = {"西红柿": "番茄", "鸡蛋": "蛋", "水饺": "饺", "饺子": "饺", "马铃薯": "土豆"}


class Relation(Enum):
    SAME = auto()
    DIFFERENT = auto()
    UNKNOWN = auto()  # At least one of them is not about a named thing.


def _name(title: str) -> str:
    return _ASKING_THE_PRICE.sub("", normalise(title))


def _marks(name: str) -> list[set[str]]:
    """Return a name's codes, its sizes and its counts."""
    counts = {f"{value_of(number):g}" for number, _unit in _COUNT.findall(name)}
    return [set(codes_in(name)), set(_SIZE.findall(name)), counts]


def _core(name: str) -> str:
    for word, standard in _SAME_WORDS.items():
        name = name.replace(word, standard)
    return _DECORATION.sub("", alphanumeric(standardise(_SIZE_AND_UNIT.sub("", _COUNT.sub(r"\2", name)))))


def names_a_thing(title: str, content: str) -> bool:
    """Say whether this is a row of a price list, rather than a rule of the shop such as its delivery fee."""
    name = _name(title)
    if len(name) > LONGEST_NAME or parts.is_question(name):
        return False
    return not _RULE.search(name) and _has_price(content)


def _has_price(content: str) -> bool:
    clauses = re.split("[,。;]", normalise(content))
    return any(
        measure.kind in (MONEY, "discount") for clause in clauses for measure in split_measures(clause)[0]
    )


def relation(title: str, content: str, other_title: str, other_content: str) -> Relation:
    """Compare a draft's subject with an article's."""
    names = _name(title), _name(other_title)
    marks = [(ours, theirs) for ours, theirs in zip(*map(_marks, names), strict=True) if ours and theirs]
    if any(ours.isdisjoint(theirs) for ours, theirs in marks):
        return Relation.DIFFERENT
    # A套餐（大份） and A+套餐 are not A套餐, unless its text gives that size too.
    theirs_too = f"{names[1]} {normalise(other_content)}"
    has_own_size = any(size not in theirs_too for size in _SIZE.findall(names[0]))
    is_upgrade = bool(_UPGRADE.search(names[0])) != bool(_UPGRADE.search(names[1]))
    if (has_own_size or is_upgrade) and names_a_thing(title, content) and _has_price(other_content):
        return Relation.DIFFERENT
    ours, theirs = map(_core, names)
    if (ours == theirs and ours) or _marks(names[0])[0] & _marks(names[1])[0]:
        return Relation.SAME
    if (
        not names_a_thing(other_title, other_content)
        or len(names[0]) > LONGEST_NAME
        or parts.is_question(names[0])
    ):
        return Relation.UNKNOWN
    # 皮蛋粥 is short for 皮蛋瘦肉粥, but 牛肉拌面 is not 牛肉面.
    if len(ours) > 1 and re.search(".*".join(map(re.escape, ours)), theirs):
        return Relation.SAME
    is_twin = 2 * len(set(ours) & set(theirs)) >= min(len(ours), len(theirs))
    return Relation.DIFFERENT if is_twin or names_a_thing(title, content) else Relation.UNKNOWN
