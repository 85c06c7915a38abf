"""What a notice is about: the things that it names, and its topic."""

import re
from functools import lru_cache

from knowledge.search import Question
from knowledge.text.normalise import alphanumeric

_COMMONPLACE = re.compile(
    "今[天日晚]|本[店周]|明[天日]|暂时|临时|已经?|全部|目前|现在|所有|我们|抱歉|敬请|请?见谅|请?谅解|由于|因为?|"
    "卖[完光]了?|售罄|没有?了|没货了?|[缺断到]货了?|停售|下架|暂停|供应|提前|推迟|延长|[和与及的了都也]|"
    r"[\W\d]+"
)


@lru_cache(maxsize=1024)
def subject_of(text: str) -> tuple[tuple[str, ...], str | None]:
    """皮皮虾卖完了 names 皮皮虾; 今晚提前打烊 names 关门 and is about the hours."""
    question = Question(text)
    names = tuple(name for name in _COMMONPLACE.split(question.essence) if 2 <= len(name) <= 8)
    topic = question.placement.topic
    # One dish being sold out is no news to someone who asks about another.
    return names, topic.id if topic and not (names and topic.id == "sold-out") else None


def is_about(text: str, question: Question) -> bool:
    names, topic = subject_of(text)
    if any(name in alphanumeric(question.essence) for name in names):
        return True
    asked = question.placement.topic if topic else None
    return asked is not None and asked.id == topic
