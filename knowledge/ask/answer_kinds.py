"""Checks that a sentence holds the kind of thing that a question asks for: a time, an amount, a person or a place."""

import re

_NUMBER = r"[\d一二两三四五六七八九十百千半]"
_DAY = "当[天日]|次日|每[天日周月晚班]|周[一二三四五六日末]|月[底初末]|[早晚]班|打烊|收档|开档|闭店|隔夜|立即|随时|季度"
# For each kind: how it is asked for, and how it is stated. The first kind that is asked for counts.
_KINDS = [
    ("电话|号码|手机号", r"\d{3,}"),
    ("密码|账号", r"[a-z\d]{4,}|密码.{0,6}[在由向找问]"),
    (
        "多少钱|几[块元毛]|[啥什]么?价|[扣罚奖赔补掏给][我他]?多少|[薪价费金奖][是有]?多少|啥进价",
        rf"{_NUMBER}+ ?[元块毛%折倍]|\d{{3}}|免费|全额",
    ),
    ("几倍|[两二三双]倍吗", "倍"),
    ("哪几|哪些|几样", "[、，,和及与]"),
    ("多少?度|几度|温度", rf"{_NUMBER} ?(?:度|°)"),
    ("几点", rf"\d:\d\d|{_NUMBER}[点时]|{_DAY}|提前"),
    (
        "多久|多长时间|几(?:天|分钟|秒|个?小时|个?钟头|个月)|多少(?:天|分钟|秒)",
        rf"{_NUMBER}个?多?(?:秒|分钟|小时|工作日|[天日周月年])|{_DAY}",
    ),
    (
        "[啥什]么?时[候间]|哪天|几号|周几|星期几|何时|哪一?年",
        rf"\d[:./-]\d|{_NUMBER}个?[点时号日天月年周分小]|{_DAY}|[前后]",
    ),
    ("多少|几[个份次折包勺盒杯斤克袋样只张片倍]|多[重大远高长]|比例", _NUMBER),
    (
        "[找问跟和给向归]谁|谁[来管负批修]",
        r"店长|老板|师傅|经理|主管|领班|[姐哥总]|负责|联系|[由报找]|班|\d{7}|供[货应]",
    ),
    ("在哪|放哪|哪[里儿]|去哪|搁哪", "[在于至到入放]|[柜架箱间侧层门旁区桶路]|抽屉"),
]
_COMPILED = [(re.compile(asked), re.compile(stated)) for asked, stated in _KINDS]


def wanted_by(normalised_question: str) -> re.Pattern[str] | None:
    """Return the pattern of what the question asks for, or None when any statement could answer it."""
    return next((stated for asked, stated in _COMPILED if asked.search(normalised_question)), None)


# In each group, what is said of one case does not hold for another.
_RIVAL_CASES = [
    ["冷冻|冻库|速冻", "冷藏|保鲜"],
    ["早班", "中班", "晚班", "夜班"],
    ["上班|到岗", "下班"],
    ["老年?人", "学生", "儿童|小孩|孩子", "军人"],
    ["大[份碗杯]", "中[份碗杯]", "小[份碗杯]"],
    ["病假", "事假", "年假", "婚假", "产假"],
]


def is_about_another_case(question: str, text: str) -> bool:
    """Say whether the text speaks only of a rival of the case that is asked about, such as 冷藏 for 冷冻."""
    for cases in _RIVAL_CASES:
        asked = {case for case in cases if re.search(case, question)}
        stated = {case for case in cases if re.search(case, text)} if asked else set()
        if stated and asked.isdisjoint(stated):
            return True
    return False
