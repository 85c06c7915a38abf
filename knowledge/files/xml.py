"""Parses the XML inside office files. No entity is expanded, and nothing is fetched."""

from collections.abc import Iterator
from typing import IO, Any

from lxml import etree


def parse(data: bytes) -> Any:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True))


def elements(file: IO[bytes], *names: str) -> Iterator[Any]:
    """Yield the elements with these names, in any namespace, and free each one afterwards."""
    tags = [f"{{*}}{name}" for name in names]
    for _event, element in etree.iterparse(file, tag=tags, resolve_entities=False, remove_comments=True):
        yield element
        element.clear()
