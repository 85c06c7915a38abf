"""Cases where the words match well and the answer is still likely to be about something else."""

import re

from knowledge.search.articles.rows import Entry
from knowledge.search.question import Question
from knowledge.text.normalise import alphanumeric

_PRICE = "多少钱|什么价|价格|价钱|几块|几元"
_PRICED = re.compile(f"(?:一[份杯斤串个只盒])?(.{{2,8}}?)(?:[一每][份杯斤串个只盒]|的|是|要|卖)*(?:{_PRICE})")
TERSE = 4


def prices_another_thing(question: Question, entry: Entry) -> bool:
    """椰果奶茶多少钱 must not get the price of 珍珠奶茶."""
    asked, phrasings = _PRICED.search(alphanumeric(question.essence)), entry.analysis.essences
    states_a_price = re.search(r"\d", entry.article.content) and any(
        re.search(_PRICE, text) for text in phrasings[:2]
    )
    if not (asked and states_a_price):
        return False
    known = "".join(phrasings)
    return sum(character not in known for character in asked[1]) >= 2 and asked.start() == 0


def only_shares_a_name(question: Question, entry: Entry) -> bool:
    """有生蚝吗 is too short to mean the article that mentions 生蚝 in passing."""
    text = alphanumeric(question.essence)
    core = text.removesuffix("还有吗").removeprefix("有").removesuffix("吗")
    return (len(text) <= TERSE or text.endswith("还有吗")) and not (
        len(core) > 1 and core in entry.analysis.essences[0]
    )
