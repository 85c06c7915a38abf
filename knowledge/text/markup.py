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
    r"""(!?)\[([^\[\]\n]{0,300})\]\((?:<([^<>\n]{1,500})>|((?:[^()\s]|\([^()\s]{0,100}\)){1,2000}+))(?: "[^"\n]{0,200}")?\)"""
)
_CODE = re.compile(r"^[ >]{0,8}(```|~~~).*?(?:^[ >]{0,8}\1|\Z)|`[^`\n]{1,500}`", re.DOTALL | re.MULTILINE)
# As in Obsidian, a comment that opens a line and is never closed hides the rest of the note.
_UNSEEN = re.compile(
    rf"{_CODE.pattern}|(?P<comment>%%(?:[^%]++|%(?!%))*+%%|^ *%%.*|<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->)"
    r"|(?P<struck>~~(?![\s~])[^~\n]{1,500}(?<!\s)~~|<(?P<tag>s|del|strike)>[^<\n]{1,500}</(?P=tag)>)",
    _CODE.flags,
)
# Emoji, with the characters that join and vary them.
_EMOJI = "\u200d\u20e3\u2190-\u21ff\u2300-\u2bff\u3297\u3299\ufe0f\U0001f000-\U0001faff\U000e0020-\U000e007f"
_TAG = re.compile(rf"(?<!\S)#([\w/{_EMOJI}-]{{1,100}})")
_ADDRESS = r"(?:https?://|mailto:|tel:)[!-~]*[A-Za-z0-9/=#_-]"
_BLOCK_ID = re.compile(r"(?<![A-Za-z\d\[#])\^([A-Za-z\d-]{1,50}) *$", re.MULTILINE)
CALLOUT = re.compile(r"(?<=>) ?\[![\w-]+\][+-]?")
_MARKS = re.compile(
    rf"<?(?P<address>{_ADDRESS})>?"
    r"|^ {0,3}(?:> ?)*(?:\[![\w-]+\][+-]? ?|#{1,6} |[-*+] (?:\[[ x]\] )?|```.*|~~~.*)?|\*\*|==|`",
    re.MULTILINE,
)
_RULE = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")
_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|webp|svg|bmp|mp[34]|wav|m4a|mov|canvas)$", re.IGNORECASE)
_SENTENCE = re.compile(rf"(?:(?>{_ADDRESS})|[^\n])+?(?:[。！？!?；]+[”’」）)]*|\.(?= )|$)", re.MULTILINE)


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


def as_seen(text: str) -> str:
    """Return the text without its comments and what is struck through, and with its line numbers unchanged."""
    return _UNSEEN.sub(
        lambda found: _line_breaks_of(found[0]) if found["comment"] or found["struck"] else found[0], text
    )


def unseen_in(text: str) -> tuple[int, list[str]]:
    """Return the number of comments, and the texts that are struck through."""
    found = list(_UNSEEN.finditer(text))
    struck = [re.sub(r"~~|</?\w+>", "", part["struck"]) for part in found if part["struck"]]
    return sum(bool(part["comment"]) for part in found), struck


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


def with_address(label: str, address: str) -> str:
    """Return a link as plain text. An address that a customer could not open is left off."""
    address = address.strip()
    visible = re.sub(r"^(?:mailto|tel):", "", address)
    if not re.match(r"(?i)https?://|mailto:|tel:|weixin:|www\.", address):
        return label
    if re.sub(r"^https?://|/$", "", visible) in label:
        return label
    return f"{label}（{visible}）" if label.strip() else visible


def with_addresses(text: str) -> str:
    """Like `with_labels`, but a link to the web keeps its address."""
    return with_labels(
        _INLINE_LINK.sub(
            lambda found: found[2] if found[1] else with_address(found[2], found[3] or found[4]), text
        )
    )


def cells(row: str) -> list[str]:
    """Split a table's row into its cells."""
    parts = re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))
    return [part.strip().replace(r"\|", "|").replace("<br>", "\n") for part in parts]


def is_rule(line: str) -> bool:
    """Say whether this is the line under a table's header."""
    return len(line) < MAX_RULE_LENGTH and bool(_RULE.fullmatch(line.strip()))


def plain(text: str) -> str:
    """Return the text as a reader sees it. A table row is one line, with each cell after its column's name."""
    lines = _MARKS.sub(r"\g<address>", with_addresses(text)).split("\n")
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
