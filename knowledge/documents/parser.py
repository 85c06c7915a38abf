"""A document's title, tags, passages and links, worked out from its text and not yet saved."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from knowledge.documents.chunker import LONGEST, Chunk, chunks
from knowledge.models import Document, Layout, Link, Passage
from knowledge.search import counted_terms
from knowledge.text import markup
from knowledge.text.normalise import normalise
from knowledge.web.fields import printable

MAX_NAMES, MAX_NAME = 50, 200
MAX_LINKS = 2000
NAMING = ("title", "alias", "aliases", "tag", "tags", "cssclasses", "source")


@dataclass(frozen=True)
class Parsed:
    document: Document
    passages: list[Passage]
    links: list[Link]


def parse(document: Document) -> Parsed:
    """Also fills in the document's title, aliases and tags."""
    is_markdown = document.layout == Layout.MARKDOWN
    properties, body = markup.front_matter(document.text) if is_markdown else ({}, document.text)
    body = markup.without_comments(body) if is_markdown else body

    def listed(name: str, plural: str, separators: str) -> list[str]:
        values = properties.get(plural, []) + properties.get(name, [])
        return re.split(separators, values[0]) if len(values) == 1 else values

    stem = PurePosixPath(document.path).stem
    heading = re.match(r"\s*+# (.+)", body) if is_markdown else None
    document.title = _names(
        [*properties.get("title", []), markup.plain(heading[1]) if heading else "", stem, "-"]
    )[0]
    document.aliases = _names(listed("alias", "aliases", "[,，]"))
    written = [tag.lstrip("#") for tag in listed("tag", "tags", r"[,，\s]+")]
    document.tags = _names(written + (markup.tags_in(body) if is_markdown else []))

    names = _names([document.title, stem, *document.aliases, *document.tags])
    found = chunks(body, document.layout)
    stated = [
        f"{name}：{'、'.join(values)}" for name, values in properties.items() if values and name not in NAMING
    ]
    if stated:
        found.insert(0, Chunk((), printable("\n".join(stated))[:LONGEST], 1, 1))
    passages = [_passage(document, number, chunk, names) for number, chunk in enumerate(found, 1)]
    texts = [chunk.text for chunk in found]
    links = [
        Link(
            merchant_id=document.merchant_id,
            source=document,
            passage_number=number,
            name=link_name(link.target),
            anchor=printable(link.anchor),
            label=printable(link.label),
        )
        for number, text in enumerate(texts if is_markdown else [], 1)
        for link in markup.references_in(text)
    ]
    return Parsed(document, passages, links[:MAX_LINKS])


def link_name(text: str) -> str:
    return normalise(text).removesuffix(".md")[:500]


def _names(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (printable(text).strip()[:MAX_NAME] for text in texts))))[
        :MAX_NAMES
    ]


def _passage(document: Document, number: int, chunk: Chunk, names: list[str]) -> Passage:
    breadcrumb = list(dict.fromkeys(filter(None, [document.title, *chunk.breadcrumb])))
    return Passage(
        merchant_id=document.merchant_id,
        document=document,
        number=number,
        breadcrumb=breadcrumb,
        text=chunk.text,
        page=chunk.page,
        first_line=chunk.first_line,
        last_line=chunk.last_line,
        block_ids=markup.block_ids_in(chunk.text),
        terms=counted_terms("\n".join([*names, *breadcrumb[1:], markup.with_labels(chunk.text)])).tobytes(),
    )
