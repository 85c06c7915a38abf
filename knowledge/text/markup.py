"""Markdown as Obsidian writes it: front matter, tags, block ids, comments and links."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

import yaml

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)", re.DOTALL)
MAX_FRONT_MATTER = 20_000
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
    target: str
    anchor: str
    label: str


def front_matter(text: str) -> tuple[dict[str, list[str]], str]:
    """Each property as a list of texts, and the body with its line numbers unchanged."""
    found = FRONT_MATTER.match(text[:MAX_FRONT_MATTER])
    try:
        # This loader builds only texts, lists and maps.
        fields = yaml.load(found[1] or "{}", yaml.BaseLoader) if found else None
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not (found and isinstance(fields, dict)):
        return {}, text
    lists = {name.lower(): value if isinstance(value, list) else [value] for name, value in fields.items()}
    properties = {
        name: [item for item in items if item and isinstance(item, str)] for name, items in lists.items()
    }
    return properties, "\n" * found[0].count("\n") + text[found.end() :]


def without_comments(text: str) -> str:
    if "%%" not in text:
        return text
    return _COMMENT.sub(lambda found: "\n" * found[0].count("\n") if found["comment"] else found[0], text)


def tags_in(text: str) -> list[str]:
    return [tag for tag in _TAG.findall(_CODE.sub("", text)) if not tag.isdecimal()]


def block_ids_in(text: str) -> list[str]:
    return _BLOCK_ID.findall(_CODE.sub("", text)) if "^" in text else []


def _wikilink(inner: str) -> Reference:
    place, _bar, label = inner.replace(r"\|", "|").partition("|")
    target, _hash, anchor = place.partition("#")
    return Reference(
        target.strip(), anchor.rpartition("#")[2].strip(), label.strip() or place.partition("#^")[0]
    )


def references_in(text: str) -> list[Reference]:
    """Links to other notes; not to the web, to pictures, or within the note."""
    text = _CODE.sub("", text) if "[" in text else ""
    found = [_wikilink(inner) for inner in _WIKILINK.findall(text)]
    for _picture, label, bracketed, bare in _INLINE_LINK.findall(text):
        target, _hash, anchor = unquote(bracketed or bare).replace("\0", "").partition("#")
        if not re.match(r"[A-Za-z][\w+.-]*:|//", target):
            found.append(Reference(target, anchor, label or target))
    return [link for link in dict.fromkeys(found) if link.target and not _ATTACHMENT.search(link.target)]


def with_labels(text: str) -> str:
    """Each link as the words that it shows."""
    text = _WIKILINK.sub(lambda found: _wikilink(found[1]).label, text)
    return _BLOCK_ID.sub("", _INLINE_LINK.sub(lambda found: found[2], text))


def cells(row: str) -> list[str]:
    parts = re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))
    return [part.strip().replace(r"\|", "|").replace("<br>", "\n") for part in parts]


def is_rule(line: str) -> bool:
    """The line under a table's header."""
    return len(line) < 2000 and bool(_RULE.fullmatch(line.strip()))


def plain(text: str) -> str:
    """What a reader sees. A table row is one line, with each cell after its column's name."""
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
    return [f"{name}：{cell}" if name else cell for name, cell in zip(header, row, strict=False) if cell]


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE.findall(text) if sentence.strip()]
