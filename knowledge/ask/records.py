"""Looks up a dish's price or a shop's detail that the question names. These need no search."""

import re

from django.urls import reverse

from knowledge.ask.confidence import MAX_CONFIDENCE
from knowledge.ask.evidence import Evidence
from knowledge.ask.inquiry import Inquiry
from knowledge.text.normalise import alphanumeric, normalise
from knowledge.text.prices import MARKET_PRICE

# What may stand around the name. Any other word, such as 进价 or 员工, asks for something else.
_OPENING = "(?:请问|咱们?家?|我们家?|店里?|现在|的)*"
_ASKING_THE_PRICE = (
    "的?(?:[大中小][份碗杯])?(?:现在|是|卖|一.)*(?:多少钱?|几块钱?|[啥什]么?价格?|怎么卖|价格|售价)(?:一.)?"
)
_ASKING_THE_VALUE = "(?:号码|是|在|来着|多少|什么|啥|几点|哪里?|[呀啊呢])*"
SHORTEST_NAME = 2  # Characters. 电话 is short for 联系电话.


def named_in(inquiry: Inquiry, *, with_facts: bool) -> list[Evidence]:
    if inquiry.asked.folder:
        return []
    question = alphanumeric(normalise(inquiry.asked.query))
    found = _prices(inquiry, question) + (_facts(inquiry, question) if with_facts else [])
    for evidence in found:
        inquiry.grade(evidence)
        evidence.confidence = MAX_CONFIDENCE
    return found if len(found) == 1 else []


def _prices(inquiry: Inquiry, question: str) -> list[Evidence]:
    asked = re.fullmatch(f"{_OPENING}(.+?){_ASKING_THE_PRICE}", question)
    if not asked:
        return []
    found = []
    for item in inquiry.catalog.menu.items(inquiry.shop.pk):
        if item.sizes and asked[1] in (
            alphanumeric(normalise(name)) for name in (item.name, *item.dish.aliases)
        ):
            prices = [
                size["name"] + (f"{size['price']}元" if size["price"] else MARKET_PRICE)
                for size in item.sizes
            ]
            page = reverse("admin:dish", args=[item.id])
            found += [
                Evidence(item.name, f"{item.name}：{'，'.join(prices)}", f"dishes/{item.id}", page=page)
            ]
    return found


def _facts(inquiry: Inquiry, question: str) -> list[Evidence]:
    asked = re.fullmatch(f"{_OPENING}(.+?){_ASKING_THE_VALUE}", question)
    if not asked or len(asked[1]) < SHORTEST_NAME:
        return []
    return [
        Evidence(name, f"{name}：{value}", f"facts/{name}", page=reverse("admin:facts"))
        for name, value in inquiry.catalog.facts_of(inquiry.shop).items()
        if alphanumeric(normalise(name)).endswith(asked[1])
    ]
