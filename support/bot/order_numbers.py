"""Finds an order number in a customer's words, and tells it from a phone, a card or a sum of money."""

import re
import unicodedata
from dataclasses import dataclass

MAX_LENGTH = 40
_DIGITS = r"[a-z]{0,4}\d(?:\d|-(?=\d)| (?=\d{3})){2,34}"
_NOT_AN_AMOUNT = r"(?![\d.]*[元块份串斤分点个人])"
_LABELLED = re.compile(
    rf"(?:[订訂][单單](?:[编編尾]?[号號][码碼]?)?|[单單编編尾][号號]|取餐[号码])[是为: #]*({_DIGITS}){_NOT_AN_AMOUNT}",
    re.I,
)
_LONG = re.compile(r"(?<![\da-z])([a-z]{0,4}\d{8,30}(?:-\d{1,10})*|\d{4}(?: \d{3,4}){2,5})(?!\d)", re.I)
_RECEIPT = re.compile(r"#(\d{1,7})|(?<!\d)(\d{1,4})号单")
# A bare short number is taken for the one on the receipt only once we have asked.
_BARE = re.compile(r"^\W*(\d{1,7})号?\W*$")
_OTHER_NUMBER = re.compile(
    r"(?:手机|电话|[银行信用储蓄]卡|卡(?=[号尾])|账[号户]|支付宝|微信|qq|身份证|税号|券码|快递单?)"
    r"(?:号码?|尾号|后四位|[是为: ]|改成|改为)*\d[\d -]*x?"
    r"|(?<![\da-z])(?:1[3-9]\d(?:[ -]?\d{4}){2}|0\d{2,3}-\d{7,8}|62\d\d(?: ?\d{4}){3}(?: ?\d{3})?)(?! ?\d)",
    re.I,
)
_CORRECTION = re.compile("[发写打填说看弄]错|不对|应该是|是这个|这个才")


@dataclass(frozen=True)
class OrderNumber:
    value: str  # As the customer gave it, without spaces.
    rest: str  # The message without it.
    # The customer called it the order number, or is correcting one. Only then does it replace an earlier one.
    is_explicit: bool


def find(text: str, *, asked: bool = False) -> OrderNumber | None:
    """Return the order number in a message. `asked` says that the bot has just asked for it."""
    text = unicodedata.normalize("NFKC", text)
    if not re.search(r"\d", text):
        return None
    labelled = next((found for found in _LABELLED.finditer(text) if not _labels_another(found)), None)
    others_hidden = _OTHER_NUMBER.sub(lambda found: " " * len(found[0]), text)
    found = labelled or _LONG.search(others_hidden) or _RECEIPT.search(others_hidden)
    if found is None and asked:
        found = _BARE.search(text)
    if found is None:
        return None
    value = next(filter(None, found.groups())).replace(" ", "")[:MAX_LENGTH]
    rest = f"{text[: found.start()]} {text[found.end() :]}".strip()
    is_whole_number = labelled is not None and "尾" not in labelled[0]
    return OrderNumber(value, rest, is_whole_number or bool(_CORRECTION.search(text)))


def _labels_another(labelled: re.Match[str]) -> bool:
    """Say whether the label is the end of another, as 尾号 is in 手机尾号."""
    before = labelled.string[max(0, labelled.start() - 4) : labelled.start()]
    return bool(re.search("(?:手机|电话|卡|快递|身份证)号?码?的?$", before))
