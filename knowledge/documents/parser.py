"""Works out a document's title, tags, passages and links from its text, and saves nothing."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from knowledge.documents.chunker import LONGEST, Chunk, chunks
from knowledge.models import Document, Layout, Link, Passage
from knowledge.search import counted_terms
from knowledge.text import markup
from knowledge.text.normalise import normalise
from knowledge.web.fields import printable

MAX_NAMES = 50
MAX_NAME = 200
MAX_LINKS = 2000
MAX_LINK_NAME = 500
# Front matter that names or files a document. Any other property states a fact, and goes into a passage.
NAMING_PROPERTIES = ("title", "alias", "aliases", "tag", "tags", "cssclasses", "source")


@dataclass(frozen=True)
class Parsed:
    document: Document
    passages: list[Passage]
    links: list[Link]


def parse(document: Document) -> Parsed:
    """Return the document's unsaved passages and links, and fill in its title, aliases and tags."""
    is_markdown = document.layout == Layout.MARKDOWN
    if is_markdown:
        properties, body = markup.front_matter(document.text)
        body = markup.as_seen(body)
        heading = _opening_heading(body)
        tags_in_body = markup.tags_in(body)
    else:
        properties = {}
        body = document.text
        heading = ""
        tags_in_body = []

    stem = PurePosixPath(document.path).stem
    titles = _names([*properties.get("title", []), heading, stem, "-"])
    document.title = titles[0]
    document.aliases = _names(_listed(properties, "alias", "aliases", "[,，]"))
    listed_tags = [tag.lstrip("#") for tag in _listed(properties, "tag", "tags", r"[,，\s]+")]
    document.tags = _names(listed_tags + tags_in_body)

    names = _names([document.title, stem, *document.aliases, *document.tags])
    found = chunks(body, document.layout)
    stated = [
        f"{name}：{'、'.join(values)}"
        for name, values in properties.items()
        if values and name not in NAMING_PROPERTIES
    ]
    if stated:
        found.insert(0, Chunk((), printable("\n".join(stated))[:LONGEST], first_line=1, last_line=1))
    passages = [_passage(document, number, chunk, names) for number, chunk in enumerate(found, 1)]
    links = _links(document, found) if is_markdown else []
    return Parsed(document, passages, links[:MAX_LINKS])


def _opening_heading(body: str) -> str:
    heading = re.match(r"\s*+# (.+)", body)
    return markup.plain(heading[1]) if heading else ""


def _listed(properties: dict[str, list[str]], name: str, plural: str, separators: str) -> list[str]:
    """Return a property's values under either of its names. A single value is split at the separators."""
    values = properties.get(plural, []) + properties.get(name, [])
    return re.split(separators, values[0]) if len(values) == 1 else values


def _links(document: Document, found: list[Chunk]) -> list[Link]:
    return [
        Link(
            merchant_id=document.merchant_id,
            source=document,
            passage_number=number,
            name=link_name(link.target),
            anchor=printable(link.anchor),
            label=printable(link.label),
        )
        for number, chunk in enumerate(found, 1)
        for link in markup.references_in(chunk.text)
    ]


def link_name(text: str) -> str:
    """Return the form in which a link's target is compared with paths, titles and aliases."""
    return normalise(text).removesuffix(".md")[:MAX_LINK_NAME]


def _names(texts: list[str]) -> list[str]:
    """Return the texts trimmed and within the limits, without blanks or repeats."""
    trimmed = (printable(text).strip()[:MAX_NAME] for text in texts)
    distinct = dict.fromkeys(filter(None, trimmed))
    return list(distinct)[:MAX_NAMES]


def _passage(document: Document, number: int, chunk: Chunk, names: list[str]) -> Passage:
    breadcrumb = list(dict.fromkeys(filter(None, [document.title, *chunk.breadcrumb])))
    searched_text = "\n".join([*names, *breadcrumb[1:], markup.with_labels(chunk.text)])
    return Passage(
        merchant_id=document.merchant_id,
        document=document,
        number=number,
        breadcrumb=breadcrumb,
        text=chunk.text,
        page=chunk.page,
        is_scanned=chunk.page in document.scanned_pages,
        first_line=chunk.first_line,
        last_line=chunk.last_line,
        block_ids=markup.block_ids_in(chunk.text),
        terms=counted_terms(searched_text).tobytes(),
    )
