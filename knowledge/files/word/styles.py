"""Looks up a property of a paragraph or a run, which may be set on it or come from its styles."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MAX_INHERITANCE = 20


def value_of(element: Any, path: str) -> str | None:
    """Return the `val` of the descendant at a path such as "pPr/pStyle". With no `val`, a switch is on."""
    found = element.find("/".join(W + name for name in path.split("/")))
    return None if found is None else found.get(f"{W}val", "1")


def child(parent: Any, name: str, position: int = 0) -> Any:
    """Return the child with this name, and insert one if there is none."""
    found = parent.find(W + name)
    if found is None:
        found = etree.Element(W + name)
        parent.insert(position, found)
    return found


def text_of(element: Any) -> str:
    return "".join(text.text or "" for text in element.iter(f"{W}t"))


class Styles:
    def __init__(self, root: Any) -> None:
        self.by_id = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}
        self.inherited: dict[tuple[str | None, str], str | None] = {}

    def lineage(self, style_id: str | None) -> Iterator[Any]:
        """Yield a style, and then those that it is based on."""
        for _step in range(MAX_INHERITANCE):
            if style_id not in self.by_id:
                return
            yield self.by_id[style_id]
            style_id = value_of(self.by_id[style_id], "basedOn")

    def of_style(self, style_id: str | None, path: str) -> str | None:
        if (style_id, path) not in self.inherited:
            values = (value_of(style, path) for style in self.lineage(style_id))
            self.inherited[style_id, path] = next(filter(None, values), None)
        return self.inherited[style_id, path]

    def of_paragraph(self, paragraph: Any, path: str) -> str | None:
        return value_of(paragraph, path) or self.of_style(value_of(paragraph, "pPr/pStyle"), path)

    def of_run(self, run: Any, name: str) -> str | None:
        path = f"rPr/{name}"
        paragraph = next(run.iterancestors(f"{W}p"), run)
        return (
            value_of(run, path)
            or self.of_style(value_of(run, "rPr/rStyle"), path)
            or self.of_style(value_of(paragraph, "pPr/pStyle"), path)
        )

    def is_on(self, run: Any, name: str) -> bool:
        return self.of_run(run, name) in ("1", "true", "on")
