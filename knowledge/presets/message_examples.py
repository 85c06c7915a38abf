"""Messages as customers type them, each labelled with its act and its tags. docs/retrieval.md has the format."""

from dataclasses import dataclass

from knowledge.presets import FOLDER

FILES = sorted((FOLDER / "messages").glob("*.txt"))
NO_TAGS = "-"


@dataclass(frozen=True)
class Example:
    act: str  # Empty where it is not known.
    tags: frozenset[str]
    text: str


def read_examples() -> list[Example]:
    examples = []
    for path in FILES:
        for line in path.read_text("utf-8").splitlines():
            if not line.startswith("#"):
                act, tags, text = line.split(" ", 2)
                examples.append(Example(act, frozenset(tags.split(",")) - {NO_TAGS}, text))
    return examples
