"""Cases where the words match well and the answer is still likely to be about something else."""

import re

from knowledge.search.articles.rows import Entry
from knowledge.search.question import Question
from knowledge.text.normalise import alphanumeric

_PRICE = "多少钱|什么价|价格|价钱|几块|几元"
_PRICED = re.compile(f"(?:一[份杯斤串个只盒])?(.{{2,8}}?)(?:[一每][份杯斤串个只盒]|的|是|要|卖)*(?:{_PRICE})")
TERSE = 4  # Characters.
# A name with this many characters that the article never uses is the name of something else.
UNKNOWN_CHARACTERS = 2


def prices_another_thing(question: Question, entry: Entry) -> bool:
    """Say whether the question asks the price of one thing, and the article gives that of another.

    椰果奶茶多少钱 must not get the price of 珍珠奶茶.
    """
    asked = _PRICED.search(alphanumeric(question.essence))
    phrasings = entry.analysis.essences
    states_a_price = re.search(r"\d", entry.article.content) and any(
        re.search(_PRICE, text) for text in phrasings[:2]
    )
    if not (asked and states_a_price):
        return False
    known = "".join(phrasings)
    name = asked[1]
    unknown = sum(character not in known for character in name)
    return unknown >= UNKNOWN_CHARACTERS and asked.start() == 0


def only_shares_a_name(question: Question, entry: Entry) -> bool:
    """Say whether the question is little more than a name, and the article's title lacks that name.

    有生蚝吗 is too short to mean the article that mentions 生蚝 in passing.
    """
    text = alphanumeric(question.essence)
    if len(text) > TERSE and not text.endswith("还有吗"):
        return False
    name = text.removesuffix("还有吗").removeprefix("有").removesuffix("吗")
    title = entry.analysis.essences[0]
    return not (len(name) > 1 and name in title)
