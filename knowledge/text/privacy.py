"""Hides personal details before text is listed, sent out or logged."""

import re

_DIGIT = r"[\d][ \-－]?"
_NUMBER = r"[\d一二三四五六七八九十A-Za-z]{1,5}"
_PLACE = "[\u4e00-\u9fff]"
_PATTERNS = [
    ("[邮箱]", r"(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63})+"),
    ("[证件号]", r"(?<!\d)\d{6} ?(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d ?\d{3}[\dXxＸ](?!\d)"),
    (
        "[电话]",
        rf"(?<!\d)(?:\+?86[ -]?)?(?:[1１][3-9３-９](?:{_DIGIT}){{8}}\d|[0０]\d{{2,3}}[ \-－]?\d{{7,8}})(?!\d)",
    ),
    ("[卡号]", r"(?<!\d)62\d\d(?: ?\d{4}){3}(?: ?\d{3})?(?!\d)"),
    ("[微信号]", r"(?i:(?:(?<=微信)|(?<=微信号)|(?<=vx)|(?<=wx))[是:： ]*[a-z][a-z\d_-]{5,19})"),
    (
        "[地址]",
        rf"(?:(?:(?![在到是住送址]){_PLACE}){{1,12}}(?:[路街巷道弄](?={_NUMBER}号)|小区|花园|公寓|大厦|[苑园城府村]|宿舍))?"
        rf"(?:(?<=[路街巷道弄]){_NUMBER}号楼?|{_NUMBER}(?:号楼|栋|幢|单元|座(?=\d))|\d{{3,4}}室)"
        rf"(?:[ \-]?{_NUMBER}(?:号楼|[栋幢楼层室号]|单元)|[ \-]?\d{{1,4}}(?!\d))*",
    ),
]
LABEL = re.compile("|".join(re.escape(label) for label, _pattern in _PATTERNS))
_COMPILED = [(label, re.compile(pattern)) for label, pattern in _PATTERNS]


def mask(text: str) -> str:
    """Replace each personal detail with a label for its kind, such as [电话]."""
    for label, pattern in _COMPILED:
        text = pattern.sub(label, text)
    return text
