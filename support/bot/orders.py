"""Order problems, and order numbers in a customer's words."""

import re

from knowledge.catalog import Catalog
from knowledge.models import Article, OnMatch
from knowledge.search import Question
from knowledge.text.normalise import alphanumeric, normalise
from knowledge.text.privacy import mask

PROBLEM_TOPICS = {
    "missing-item",
    "wrong-item",
    "refund-request",
    "cancel-order",
    "spilled",
    "not-received",
    "change-address",
}
PLAINLY = 0.6
_LABELLED = re.compile(r"(?:单号|订单|编号|尾号)[是为: #]*([a-z]{0,4}\d(?:[\d-]| (?=\d{3})){2,34})")
_LONG = re.compile(r"(?<![\da-z])([a-z]{0,4}\d{8,30}(?:-\d{1,10})*|\d{4}(?: \d{3,4}){2,5})(?!\d)")
# The number on the receipt, which is only taken for one once we have asked.
_SHORT = re.compile(r"#(\d{1,7})|^(\d{1,7})号?单?$|(\d{1,4})号单")
_ABOUT_THE_NUMBER = re.compile(r"单号|^我?的?(?:电话|手机)?号?码?是?1\d{10}$")
_COMPLAINT = re.compile("[洒撒漏]了(?![怎咋])|[少漏][送给]了|漏送|[送做给]错了")
_DENIED = re.compile("(?:不想|不要|不用|不是要?|不)(?:取消|退款|退单|退钱)|没有?[洒撒漏](?!的)")
_AROUND = re.compile(
    "我?的?(?:订单|单号|编号|号|单)+|是|为|这个|美团|饿了么|你好|谢谢|麻烦|看一?下|好的|[发写打]错了|尾号"
)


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
    rest = _AROUND.sub("", alphanumeric(normalise(text)).replace(alphanumeric(number.lower()), ""))
    return number if len(rest) < 2 else ""


def speaks_of_the_number(text: str) -> bool:
    """订单号找不到, or a phone number in its place."""
    return bool(_ABOUT_THE_NUMBER.search(alphanumeric(normalise(text))))


def without_denials(text: str) -> str:
    """不想取消，只想改地址 asks about the address."""
    clauses = re.split("[,;。 ]+", normalise(text))
    kept = [clause for clause in clauses if not _DENIED.search(clause) or re.search("[吗么怎为能]", clause)]
    return text if len(kept) == len(clauses) else ",".join(kept)


def is_overlooked(text: str, article: Article, knowledge: Catalog) -> bool:
    """珍珠奶茶洒了 matches the article on 珍珠奶茶's price, which says nothing of spills."""
    about_orders = re.search(
        "[洒撒漏错]|(?<!多)少|没收到|售后|退", f"{article.title}{article.synonyms}{article.content}"
    )
    return (
        _is_takeaway(knowledge)
        and article.on_match == OnMatch.ANSWER
        and not about_orders
        and bool(_COMPLAINT.search(normalise(text)))
    )


def is_problem(question: Question, knowledge: Catalog) -> bool:
    """For a takeaway with no article on it: a missing dish needs a person all the same."""
    if not _is_takeaway(knowledge):
        return False
    topic = question.placement.topic
    is_plain = topic is not None and topic.id in PROBLEM_TOPICS and question.placement.scores.max() >= PLAINLY
    return is_plain or bool(_COMPLAINT.search(question.essence))


def _is_takeaway(knowledge: Catalog) -> bool:
    return not knowledge.index.entries or bool(knowledge.index.links.nnz)
