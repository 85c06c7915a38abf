"""What a notice is about: the things that it names, and its topic."""

import re
from functools import lru_cache

from knowledge.search import Question
from knowledge.text.normalise import alphanumeric

SHORTEST_NAME = 2
LONGEST_NAME = 8
_COMMONPLACE = re.compile(
    "今[天日晚]|本[店周]|明[天日]|暂时|临时|已经?|全部|目前|现在|所有|我们|抱歉|敬请|请?见谅|请?谅解|由于|因为?|"
    "卖[完光]了?|售罄|没有?了|没货了?|[缺断到]货了?|停售|下架|暂停|供应|提前|推迟|延长|[和与及的了都也]|"
    r"[\W\d]+"
)


@lru_cache(maxsize=1024)
def subject_of(text: str) -> tuple[tuple[str, ...], str | None]:
    """Return the things that a notice names, and the id of its topic if it has one.

    皮皮虾卖完了 names 皮皮虾; 今晚提前打烊 names 关门 and is about the hours.
    """
    question = Question(text)
    pieces = _COMMONPLACE.split(question.essence)
    names = tuple(piece for piece in pieces if SHORTEST_NAME <= len(piece) <= LONGEST_NAME)
    topic = question.placement.topic
    # One dish being sold out is no news to someone who asks about another.
    if topic is None or (names and topic.id == "sold-out"):
        return names, None
    return names, topic.id


def is_about(text: str, question: Question) -> bool:
    """Say whether the notice with this text names something in the question, or shares its topic."""
    names, topic_id = subject_of(text)
    if any(name in alphanumeric(question.essence) for name in names):
        return True
    if not topic_id:
        return False
    asked = question.placement.topic
    return asked is not None and asked.id == topic_id
