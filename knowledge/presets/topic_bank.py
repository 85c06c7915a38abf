"""What customers of a thousand takeaway shops ask in common."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from knowledge.presets import FOLDER, read_yaml

FILES = sorted((FOLDER / "topics").glob("*.yaml"))


@dataclass(frozen=True)
class Topic:
    id: str
    name: str
    category: str
    titles: list[str]  # What merchants call their article on it.
    phrasings: list[str]  # How customers ask.
    risk: bool = False
    # Where no article is about this topic, one about the first of these will do.
    instead: list[str] = field(default_factory=list)
    by_dish: bool = False  # The answer depends on the dish, so the topic alone picks no article.


@cache
def topics() -> dict[str, Topic]:
    """Return every topic by its id."""
    return {
        topic_id: _topic(topic_id, fields) for path in FILES for topic_id, fields in read_yaml(path).items()
    }


def _topic(topic_id: str, fields: dict[str, Any]) -> Topic:
    # The files hold each of these lists as one text, with an item on each line.
    lists = {key: fields[key].splitlines() for key in ("titles", "phrasings")}
    return Topic(topic_id, **(fields | lists))
