"""Order problems, and order numbers in a customer's words."""

import re

from knowledge.search import Knowledge, Question
from knowledge.text.masking import mask
from knowledge.text.normalise import bare, normalise

PROBLEM_TOPICS = {"missing-item", "wrong-item", "refund-request", "cancel-order", "spilled", "not-received"}
PLAINLY = 0.6
_LABELLED = re.compile(r"(?:单号|订单|编号)[是为: #]*([a-z]{0,4}\d(?:[\d-]| (?=\d{3})){2,34})")
_LONG = re.compile(r"(?<![\da-z])([a-z]{0,4}\d{8,30}|\d{4}(?: \d{3,4}){2,5})(?!\d)")
# The number on the receipt, which is only taken for one once we have asked.
_SHORT = re.compile(r"#(\d{1,7})|^(\d{1,7})号?单?$|(\d{1,4})号单")
_AROUND = re.compile("我?的?(?:订单|单号|编号|号|单)+|是|为|这个|美团|饿了么|你好|谢谢|麻烦|看一?下|好的")


def number_in(text: str, *, asked: bool) -> str:
    text = normalise(text)
    found = _LABELLED.search(text) or _LONG.search(
        re.sub(r"\d{11}(?<!\d{12})(?!\d)", lambda d: mask(d[0]), text)
    )
    found = found or (_SHORT.search(text) if asked else None)
    return next(filter(None, found.groups())).replace(" ", "").upper() if found else ""


def number_alone(text: str, *, asked: bool) -> str:
    """The order number, when the message holds nothing else."""
    number = number_in(text, asked=asked)
    rest = _AROUND.sub("", bare(normalise(text)).replace(bare(number.lower()), ""))
    return number if len(rest) < 2 else ""


def is_problem(question: Question, knowledge: Knowledge) -> bool:
    """For a takeaway with no article on it: a missing dish needs a person all the same."""
    if knowledge.index.entries and not knowledge.index.links.nnz:
        return False
    topic = question.placement.topic
    return topic is not None and topic.id in PROBLEM_TOPICS and question.placement.scores.max() >= PLAINLY
