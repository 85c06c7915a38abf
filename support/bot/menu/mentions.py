"""Finds what a message names on the menu: dishes, groups of them, or something that the shop does not sell."""

import re
from dataclasses import dataclass, field

from knowledge.catalog import Menu, MenuItem
from knowledge.text.normalise import alphanumeric, normalise
from support.bot.menu import words

LONGEST_NAME = 10
_HAN = re.compile("[\u4e00-\u9fff]")


@dataclass
class Named:
    """A stretch of the message that names food."""

    start: int
    end: int
    items: list[MenuItem]  # What it may mean. It is empty if the shop has no such thing.
    is_whole: bool = False
    family: list[MenuItem] = field(default_factory=list)  # Every dish whose name holds these words.
    is_as_written: bool = True

    @property
    def item(self) -> MenuItem | None:
        return self.items[0] if len(self.items) == 1 else None


def find(text: str, menu: Menu, shop_id: int) -> list[Named]:
    """Return the food that a normalised message names, in order."""
    stopped = {i for found in words.STOP.finditer(text) for i in range(*found.span())}
    named: list[Named] = []
    for mention in menu.names.find(text, words.STOP):
        items = menu.items(shop_id, mention.dish_ids)
        is_slight = mention.end - mention.start == 1 and not mention.is_whole
        is_pointer = text[mention.end : mention.end + 1] in ("的", "呢") and text[mention.start].isascii()
        if not items or (is_slight and text[mention.start] not in words.HEADS and not is_pointer):
            continue
        family = items + menu.items(shop_id, mention.also_in)
        current = Named(mention.start, mention.end, items, mention.is_whole, family, mention.is_as_written)
        if named and named[-1].end == current.start and not (named[-1].is_whole and current.is_whole):
            current = _joined(named.pop(), current, text)
        named.append(current)
    taken = stopped | {i for one in named for i in range(one.start, one.end)}
    return [_with_modifiers(one, text, taken) for one in named]


def _joined(first: Named, second: Named, text: str) -> Named:
    """Read two names that touch as one: 鸡蛋西红柿面 is a dish that has both, and 羊肉水饺 may be none."""
    both = [item for item in second.family if item in first.family]
    if not both:
        both = [item for item in second.items if _is_choice_of(text[first.start : first.end], item)]
    if not both and first.is_whole:
        both = [item for item in first.items if _is_choice_of(text[second.start : second.end], item)]
    return Named(
        first.start,
        second.end,
        both,
        family=both or second.family,
        is_as_written=first.is_as_written and second.is_as_written,
    )


def _is_choice_of(word: str, item: MenuItem) -> bool:
    """Say whether the word is one of the dish's own options or sizes, or its section."""
    choices = [*item.dish.options, *item.dish.sections, *(size["name"] for size in item.sizes)]
    return any(word in normalise(choice) for choice in choices)


def _with_modifiers(named: Named, text: str, taken: set[int]) -> Named:
    """Widen a name over the food words that touch it. 海鲜酸辣粉 is not 酸辣粉, and must not get its allergens."""

    def is_free(position: int) -> bool:
        return 0 <= position < len(text) and position not in taken and bool(_HAN.match(text[position]))

    start = named.start
    while is_free(start - 1):
        start -= 1
    end = named.end
    while is_free(end) and text[end] in words.FOOD:
        end += 1
    before = text[start : named.start]
    after = text[named.end : end]
    is_slight = named.end - named.start == 1
    if not (is_slight or words.FOOD & set(before)) or re.fullmatch(
        "[微中特重少多去]?[辣冰糖]|冰镇|热|常温", before
    ):
        before = ""
    if not (set(after) & set(words.HEADS) or is_slight):
        after = ""
    items = [
        item for item in named.items if all(_is_choice_of(word, item) for word in (before, after) if word)
    ]
    if not (before or after) or items:
        named.items = items or named.items
        return named
    return Named(named.start - len(before), named.end + len(after), [], family=named.family)


def other_food(text: str) -> str:
    """Return the longest stretch of a message that is no stop word, which may be a dish that is not sold."""
    pieces = re.findall(r"[\u4e00-\u9fffa-z]+", words.STOP.sub(" ", text))
    return max(pieces, key=len, default="")


def is_food(name: str) -> bool:
    in_food = sum(character in words.FOOD for character in name)
    return 1 < len(name) <= LONGEST_NAME and (name[-1] in words.HEADS or 2 * in_food > len(name))


def section_in(text: str, menu: Menu, shop_id: int) -> list[MenuItem]:
    """Return the dishes under the headings that the message names."""
    letters = alphanumeric(text)
    named = [
        section
        for section in menu.sections
        if any(len(part) > 1 and part in letters for part in re.split(r"\W+|类$|系列$", section))
    ]
    if not named:
        patterns = [headings for said, headings in words.SECTION_WORDS.items() if re.search(said, letters)]
        named = [
            section for section in menu.sections if any(re.search(pattern, section) for pattern in patterns)
        ]
    if not named and re.search("(?<!好)吃的", letters):
        named = [
            section
            for section in menu.sections
            if not (words.DRINKS.search(section) or words.EXTRAS.search(section))
        ]
    return menu.items(shop_id, dict.fromkeys(pk for section in named for pk in menu.sections[section]))
