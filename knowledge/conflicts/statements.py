"""Cuts a text into statements: clauses with their measures, their subject and their conditions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import rjieba

from knowledge.conflicts.measures import Measure, split_measures
from knowledge.text import markup
from knowledge.text.normalise import normalise
from knowledge.text.qualifiers import codes_in

# The standard word for each thing that a shop's rules are commonly about.
COMMON_SUBJECTS = {
    "起送": "起送价?|起订|才给?送|就给?送",
    "运费": "配送费|外送费|运费|跑腿费",
    "餐盒": "打包费|包装费|餐盒费?|打包盒|盒子",
    "范围": "配送范围|最远送?|(?<=内)都?[能可]?以?配?送",
    "营业": "营业时间|营业|开门|打烊|关门|闭店|开张|收摊",
    "发票": "开?发票|开票|(?<=不了)票",
    "自取": "到店自取|自取|自提|到店[取拿]|自己来[拿取]",
    "宠物": "宠物|狗狗|猫狗|小狗",
    "停车": "停车费?|车位",
    "低消": "最低消费|低消",
    "包间": "包厢|包房|雅间",
    "预订": "预[订定约]单?",
    "工资": "发?工资|发薪日?|薪水|薪资",
    "到岗": "到岗|到店|上岗",
    "充值": "充值?|储值",
    "满减": "满减|买够",
    "保存": "保存|存放|保质期?|[能可]以?放(?= )|(?<=冷藏)最多",
    "加饭": "[续添加]米?饭|米饭.{0,2}续",
    "加面": "[续加] ?面",
    "学生": "学生证?",
    "押金": "押金",
    "定金": "[定订]金",
    "退款": "退款|退的?钱",
    "出餐": "出餐|做好",
    "月休": "月休息?|月休假",
    "积分": "积分",
    "酒水": "自?带酒水?|酒水?可?以?自己?带",
    "现金": "现金|纸币",
    "味精": "味精",
    "赔付": "赔[付偿]?",
    "上楼": "送上[楼门]|送到?家?门口",
    "春节": "春节|过年",
    "午餐": "午[餐市]",
    "早餐": "早[餐点]",
}
_STANDARD = re.compile("|".join(f"({pattern})" for pattern in COMMON_SUBJECTS.values()))
# Statements that differ in one of these are about different cases.
_CONDITION = re.compile(
    r"[大中小][份杯碗盒桶瓶包号串]|[单双三四六]人|[整半][只份个]|(?:周|星期|礼拜)[一二三四五六日天末]|工作日(?! )|节假日|春节|国庆"
    r"|[雨雪]天|下大?[雨雪]|高峰|[春夏秋冬][季天]|堂食|自取|冷藏|冷冻|常温|[早中晚夜白]班|[早午晚]餐|晚市|夜宵|白天|试用|转正|兼职"
    r"|员工|店长|成本|进价|额外|多要|超[出时]|专票|专用|普票|普通|会员|新客|学生|儿童|生日|团餐|[总分]店|开封|解冻|加急|偏远"
)
# In a title alone, these often name the usual case.
_WEAK_CONDITIONS = {"会员", "员工", "团餐", "普通", "堂食"}
_DENIAL = re.compile(
    "(?<!要)不(?!用说|好意思|过|管|论|然|少|错|同|仅|限)|没有?|无法|无需|谢绝|禁止|严禁|暂停|取消"
)
# A clause with one of these is a condition, a request or a question, and states no rule.
_NO_RULE = re.compile(
    "如果|要是|的话|请|[吗呢?]|^(?:(?!可以|能|不了|[是有]).)*的$|^不[要吃想]|(.)不\\1|[别勿]|可能|建议|以[外前后]|之[外前后]|否则|不要|时$|还没|除"
)
_FILLER = re.compile(
    "(?:我们家?|咱们?家?|本店|店里|门店|顾客|客人|可以|能|支持|提供|需要|暂时|目前|现在|一般|平时|大约|大概|左右|最[多少高低晚早]|至少|"
    "每[天日个份次单碗杯只月人桌位]|一[个份碗杯只次盒律]|所有|全部|价格|售价|多少钱?|收费|费用|只要|以[内上下]|之内|时间|说明|通知|须知|规则|规定|"
    "调整|改[为成]|涨到|降到|[的了是在都就也还又要会给把被和与或收有为按需须先再才已亲哦哈呀啊吧满到至内打送卖约共起])+"
)
_SEPARATING = re.compile(
    "可以|会(?!员)|[的了都就也还要能给把和与收]"
)  # The tagger would join these to a noun.
_CLAUSE = re.compile(r"[^，,；;。！!？?\n]+[？?]?")
# The parts of a set meal. Its price is not theirs.
_PARTS = re.compile(r"(?<=[是含括:])[^\d+:,]+(?:\+[^\d+,]+)+")
MAX_SENTENCE = 300  # Characters.


@dataclass(frozen=True)
class Statement:
    title: str
    sentence: str  # As it is written.
    clause: str
    measures: tuple[Measure, ...]
    words: frozenset[str]  # What it is about.
    names: frozenset[str]  # The nouns among those, and among the words that lead up to it.
    context: str  # Its title and its sentence, in standard words.
    conditions: frozenset[object]  # Words such as 周末, and the bounds.
    bounds: frozenset[Measure]  # The 满88 of 满88免配送费.
    is_denial: bool
    is_rule: bool

    @cached_property
    def keys(self) -> frozenset[str]:
        """The pairs of characters in what it is about. Two statements with none in common are not compared."""
        words = [*self.words, *re.findall(r"\w+", _FILLER.sub(" ", self.title))]
        return frozenset(first + second for word in words for first, second in pairwise(word)) | (
            self.names - {"店"}
        )


def _standard(text: str) -> str:
    names = list(COMMON_SUBJECTS)
    return _STANDARD.sub(lambda found: f" {names[(found.lastindex or 1) - 1]} ", text)


def _words(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return the words of a text in standard form, and the nouns among them."""
    words = set()
    nouns = set()
    for piece in _SEPARATING.sub(" ", _DENIAL.sub(" ", _CONDITION.sub(r" \g<0> ", text))).split():
        is_whole = piece in COMMON_SUBJECTS or _CONDITION.fullmatch(piece)
        for word, tag in [(piece, "n")] if is_whole else rjieba.tag(piece):
            if is_whole or (word.isalpha() and tag[0] in "nvajilsbex" and not _FILLER.fullmatch(word)):
                words.add(word)
                if tag[0] in "nje":
                    nouns.add(word)
    return frozenset(words), frozenset(nouns)


@lru_cache(maxsize=4096)
def statements_in(title: str, text: str) -> list[Statement]:
    heading = _standard(split_measures(normalise(title))[1])
    return [
        statement
        for sentence in markup.sentences(text)
        if len(sentence) <= MAX_SENTENCE
        for statement in _statements_of(sentence, heading, title)
    ]


def _statements_of(sentence: str, heading: str, title: str) -> Iterator[Statement]:
    lead = ""  # The clauses so far that have no measure, such as a dish's name or a condition.
    for clause in _CLAUSE.findall(sentence):
        measures, rest = split_measures(_PARTS.sub(" ", normalise(clause)))
        rest = _standard(rest)
        words, nouns = _words(rest)
        bounds = {measure for measure in measures if measure.bound}
        if bounds == set(measures):  # With nothing else to hold for, the last one is what the clause says.
            bounds = set(measures[:-1])
        is_about_nothing = not any(len(noun) > 1 and not _CONDITION.fullmatch(noun) for noun in nouns)
        subject = f"{lead} {rest} {heading if is_about_nothing else ''}"
        if is_about_nothing:
            words |= _words(subject)[0]
        conditions = {
            *(set(_CONDITION.findall(heading)) - _WEAK_CONDITIONS),
            *(word for word in _CONDITION.findall(heading) if word in sentence and word != "会员"),
            *_CONDITION.findall(f"{lead} {rest}"),
            *codes_in(normalise(f"{title} {clause}")),
        }
        yield Statement(
            title,
            sentence,
            clause.strip(),
            tuple(measure for measure in measures if measure not in bounds),
            words,
            nouns if words & COMMON_SUBJECTS.keys() and not is_about_nothing else _words(subject)[1],
            f"{heading} {_standard(split_measures(normalise(sentence))[1])}",
            frozenset(conditions | bounds),
            frozenset(bounds),
            is_denial=len(_DENIAL.findall(rest)) % 2 == 1,
            is_rule=not _NO_RULE.search(f"{lead}{rest}".replace(" ", "")),
        )
        if not measures:
            lead += f" {rest}"
