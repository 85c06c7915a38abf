"""What customers of a thousand takeaway shops ask in common."""

from dataclasses import dataclass
from functools import cache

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


@cache
def topics() -> dict[str, Topic]:
    return {
        name: Topic(name, **fields | {key: fields[key].splitlines() for key in ("titles", "phrasings")})
        for path in FILES
        for name, fields in read_yaml(path).items()
    }
