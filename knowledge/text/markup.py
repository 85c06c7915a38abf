"""Markdown as Obsidian writes it: front matter, tags, block ids, comments and links."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

import yaml

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)", re.DOTALL)
MAX_FRONT_MATTER = 20_000
MAX_RULE_LENGTH = 2000
_WIKILINK = re.compile(r"!?\[\[([^\[\]\n]{1,300})\]\]")
_INLINE_LINK = re.compile(
    r"""(!?)\[([^\[\]\n]{0,300})\]\((?:<([^<>\n]{1,500})>|([^()\s]{1,500}))(?: "[^"\n]{0,200}")?\)"""
)
_CODE = re.compile(r"^[ >]{0,8}(```|~~~).*?(?:^[ >]{0,8}\1|\Z)|`[^`\n]{1,500}`", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(rf"{_CODE.pattern}|(?P<comment>%%(?:[^%]|%(?!%)){{0,5000}}+%%)", _CODE.flags)
_TAG = re.compile(r"(?<!\S)#([\w/-]{1,50})")
_BLOCK_ID = re.compile(r"(?<![A-Za-z\d\[#])\^([A-Za-z\d-]{1,50}) *$", re.MULTILINE)
CALLOUT = re.compile(r"(?<=>) ?\[![\w-]+\][+-]?")
_MARKS = re.compile(
    r"^ {0,3}(?:> ?)*(?:\[![\w-]+\][+-]? ?|#{1,6} |[-*+] (?:\[[ x]\] )?|```.*|~~~.*)?|\*\*|==|`", re.MULTILINE
)
_RULE = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")
_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|webp|svg|bmp|mp[34]|wav|m4a|mov|canvas)$", re.IGNORECASE)
_SENTENCE = re.compile(r"[^\n]+?(?:[。！？!?；]+[”’」）)]*|\.(?= )|$)", re.MULTILINE)


@dataclass(frozen=True)
class Reference:
    """A link to another note."""

    target: str
    anchor: str
    label: str


def front_matter(text: str) -> tuple[dict[str, list[str]], str]:
    """Return the properties, each as a list of texts, and the body with its line numbers unchanged."""
    found = FRONT_MATTER.match(text[:MAX_FRONT_MATTER])
    if not found:
        return {}, text
    try:
        # This loader builds only texts, lists and maps.
        fields = yaml.load(found[1] or "{}", yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return {}, text
    lists = {name.lower(): value if isinstance(value, list) else [value] for name, value in fields.items()}
    properties = {
        name: [item for item in items if item and isinstance(item, str)] for name, items in lists.items()
    }
    return properties, _line_breaks_of(found[0]) + text[found.end() :]


def _line_breaks_of(text: str) -> str:
    return "\n" * text.count("\n")


def without_comments(text: str) -> str:
    """Return the text without the %%comments%% outside its code, and with its line numbers unchanged."""
    if "%%" not in text:
        return text
    return _COMMENT.sub(lambda found: _line_breaks_of(found[0]) if found["comment"] else found[0], text)


def tags_in(text: str) -> list[str]:
    return [tag for tag in _TAG.findall(_CODE.sub("", text)) if not tag.isdecimal()]


def block_ids_in(text: str) -> list[str]:
    return _BLOCK_ID.findall(_CODE.sub("", text)) if "^" in text else []


def _wikilink(inner: str) -> Reference:
    """Parse the inside of `[[target#anchor|label]]`."""
    place, _bar, label = inner.replace(r"\|", "|").partition("|")
    target, _hash, anchor = place.partition("#")
    last_anchor = anchor.rpartition("#")[2]
    place_without_block = place.partition("#^")[0]
    return Reference(target.strip(), last_anchor.strip(), label.strip() or place_without_block)


def references_in(text: str) -> list[Reference]:
    """Return the links to other notes, leaving out those to the web, to attachments or within the note."""
    text = _CODE.sub("", text) if "[" in text else ""
    found = [_wikilink(inner) for inner in _WIKILINK.findall(text)]
    for _picture, label, bracketed, bare in _INLINE_LINK.findall(text):
        target, _hash, anchor = unquote(bracketed or bare).replace("\0", "").partition("#")
        if not re.match(r"[A-Za-z][\w+.-]*:|//", target):
            found.append(Reference(target, anchor, label or target))
    return [link for link in dict.fromkeys(found) if link.target and not _ATTACHMENT.search(link.target)]


def with_labels(text: str) -> str:
    """Return the text with each link replaced by the words that it shows, and without block ids."""
    text = _WIKILINK.sub(lambda found: _wikilink(found[1]).label, text)
    return _BLOCK_ID.sub("", _INLINE_LINK.sub(lambda found: found[2], text))


def cells(row: str) -> list[str]:
    """Split a table's row into its cells."""
    parts = re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))
    return [part.strip().replace(r"\|", "|").replace("<br>", "\n") for part in parts]


def is_rule(line: str) -> bool:
    """Say whether this is the line under a table's header."""
    return len(line) < MAX_RULE_LENGTH and bool(_RULE.fullmatch(line.strip()))


def plain(text: str) -> str:
    """Return the text as a reader sees it. A table row is one line, with each cell after its column's name."""
    lines = _MARKS.sub("", with_labels(text)).split("\n")
    shown: list[str] = []
    header: list[str] = []
    for line in lines:
        if shown and is_rule(line):
            header = cells(shown.pop())
        elif header and "|" in line:
            shown.append("，".join(labelled(header, cells(line))).replace("\n", " "))
        else:
            header = []
            shown.append(line.strip())
    return "\n".join(filter(None, shown))


def labelled(header: list[str], row: list[str]) -> list[str]:
    """Return the row's filled cells, each after its column's name."""
    return [f"{name}：{cell}" if name else cell for name, cell in zip(header, row, strict=False) if cell]


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE.findall(text) if sentence.strip()]
