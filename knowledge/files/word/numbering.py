"""Counts a document's numbered paragraphs as Word does, and gives each its label."""

import re
from collections import defaultdict
from typing import Any

from knowledge.files.word.styles import Styles, W, value_of

_DIGITS = "零一二三四五六七八九"
_SEQUENCES = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "chineseLegalSimplified": "壹贰叁肆伍陆柒捌玖拾",
}
_ROMAN_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def written(number: int, kind: str) -> str:
    """Write a number in one of Word's formats. Past the end of a format's sequence, it is in digits."""
    sequence = _SEQUENCES.get(kind, "")
    tens, ones = divmod(number, 10)
    if 0 < number <= len(sequence):
        return sequence[number - 1]
    if ("Counting" in kind or kind == "ideographDigital") and 0 < number < 100:
        return (_DIGITS[tens] if tens > 1 else "") + ("十" if tens else "") + (_DIGITS[ones] if ones else "")
    if kind.endswith("Roman") and 0 < number < 40:
        roman = "X" * tens + _ROMAN_ONES[ones]
        return roman.lower() if kind == "lowerRoman" else roman
    return "" if kind == "none" else str(number).zfill(2 if kind == "decimalZero" else 1)


class Numbering:
    def __init__(self, root: Any, styles: Styles) -> None:
        self.styles = styles
        self.definitions = {item.get(f"{W}abstractNumId"): item for item in root.iter(f"{W}abstractNum")}
        self.lists = {item.get(f"{W}numId"): item for item in root.iter(f"{W}num")}
        # By definition and level. Lists that share a definition go on counting, unless one restarts.
        self.counts: dict[Any, dict[int, int]] = defaultdict(dict)
        self.begun: set[tuple[Any, int]] = set()

    def next_label(self, paragraph: Any) -> str | None:
        """Count this paragraph, and return its label. Return None for a bullet or a plain paragraph."""
        listing = self.lists.get(self.styles.of_paragraph(paragraph, "pPr/numPr/numId"))
        definition = None if listing is None else self._definition(listing)
        if definition is None:
            return None
        overrides = _by_level(listing, "lvlOverride")
        levels = _by_level(definition, "lvl") | _by_level(listing, "lvl")
        depth = self._depth(paragraph, levels)
        if depth not in levels:
            return None

        counts = self.counts[definition]
        restart = value_of(overrides[depth], "startOverride") if depth in overrides else None
        starts = {number: int(value_of(level, "start") or 0) for number, level in levels.items()}
        if restart and ((listing, depth) not in self.begun or depth not in counts):
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else starts[depth]
        self.begun.add((listing, depth))
        for other in levels:
            if other < depth:
                counts.setdefault(other, starts[other])
            elif other > depth and value_of(levels[other], "lvlRestart") != "0":
                counts.pop(other, None)
        return _label(levels, depth, counts)

    def _definition(self, listing: Any) -> Any:
        definition = self.definitions.get(value_of(listing, "abstractNumId"))
        if definition is not None and (style := value_of(definition, "numStyleLink")):
            linked = self.lists.get(self.styles.of_style(style, "pPr/numPr/numId"), listing)
            return self.definitions.get(value_of(linked, "abstractNumId"))
        return definition

    def _depth(self, paragraph: Any, levels: dict[int, Any]) -> int:
        if depth := self.styles.of_paragraph(paragraph, "pPr/numPr/ilvl"):
            return int(depth)
        style = value_of(paragraph, "pPr/pStyle")
        return next(
            (depth for depth, level in levels.items() if style and value_of(level, "pStyle") == style), 0
        )


def _by_level(parent: Any, name: str) -> dict[int, Any]:
    return {int(item.get(f"{W}ilvl", 0)): item for item in parent.iter(W + name)}


def _label(levels: dict[int, Any], depth: int, counts: dict[int, int]) -> str | None:
    if value_of(levels[depth], "numFmt") == "bullet":
        return None

    def number(found: re.Match[str]) -> str:
        level = int(found[1]) - 1
        if level not in counts:
            return ""
        in_digits = value_of(levels[depth], "isLgl") == "1"
        return written(counts[level], "" if in_digits else value_of(levels[level], "numFmt") or "")

    return re.sub(r"%([1-9])", number, value_of(levels[depth], "lvlText") or "")
