"""Finds what a message names on the menu: dishes, groups of them, or something that the shop does not sell."""

import re
from dataclasses import dataclass, field

from knowledge.catalog import Menu, MenuItem
from knowledge.text.normalise import alphanumeric, normalise
from support.bot.menu import words

LONGEST_NAME = 10
_SECTION_WORD = re.compile("|".join(words.SECTION_WORDS))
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
        is_pointer = text[mention.end : mention.end + 1] in ("的", "呢") and (
            text[mention.start].isascii() or text[mention.start] in words.FOOD - set("辣甜酸咸麻冰凉烫香")
        )
        if not items or (is_slight and text[mention.start] not in words.HEADS and not is_pointer):
            continue
        if is_slight and _is_no_name(text, mention.start, mention.end, stopped):
            continue
        family = items + menu.items(shop_id, mention.also_in)
        items = _plainest(text[mention.start : mention.end], items)
        current = Named(mention.start, mention.end, items, mention.is_whole, family, mention.is_as_written)
        if named and named[-1].end == current.start and not (named[-1].is_whole and current.is_whole):
            current = _joined(named.pop(), current, text)
        named.append(current)
    taken = stopped | {i for one in named for i in range(one.start, one.end)}
    widened = [_with_modifiers(one, text, taken) for one in named]
    if any(one.end - one.start > 1 for one in widened):  # Beside a real name, a lone 锅 or 菜 names nothing.
        widened = [
            one
            for one in widened
            if one.end - one.start > 1 or one.is_whole or re.search("[加和跟带][一两]?.?$", text[: one.start])
        ]
    # 凉菜 is a part of the menu, and no dish that the shop fails to sell.
    return [one for one in widened if one.items or not _SECTION_WORD.fullmatch(text[one.start : one.end])]


def _is_no_name(text: str, start: int, end: int, stopped: set[int]) -> bool:
    """Say whether a lone 肉 or 菜 is a part of the question, as in 是啥肉 and 菜码, and not a kind of dish."""
    goes_on = end not in stopped and bool(_HAN.match(text[end : end + 1])) and text[end] not in words.FOOD
    asks_what_of = (
        re.search("(?:[是用]的?|^)(?:啥|什么|哪[块种])$|有啥$", text[:start]) and text[start] in "肉鱼奶"
    )
    return bool(asks_what_of or (goes_on and text[end] not in "哪最多几怎分"))


def _plainest(said: str, items: list[MenuItem]) -> list[MenuItem]:
    """鸡翅 is 烤鸡翅 before it is 烤鸡翅尖, and 珍奶 is 珍珠奶茶 before it is 黑糖珍珠奶茶."""
    plain = [item for item in items if re.fullmatch(f"[烤炸卤]{re.escape(said)}", item.name)]
    if len(plain) == 1 and len(said) > 1:
        return plain
    is_base = said not in items[0].name and all(items[0].name in item.name for item in items)
    return items[:1] if is_base else items


def _joined(first: Named, second: Named, text: str) -> Named:
    """Read two names that touch as one: 鸡蛋西红柿面 is a dish that has both, and 羊肉水饺 may be none."""
    both = [item for item in second.family if item in first.family]
    if not both:
        both = [item for item in second.items if _is_choice_of(text[first.start : first.end], item)]
    if not both:
        head = text[second.start : second.end]
        # 咖喱饭 is the 咖喱便当 that has rice in it.
        both = [
            item for item in first.items if _is_choice_of(head, item) or (head == "饭" and _has_rice(item))
        ]
    return Named(
        first.start,
        second.end,
        both,
        family=both or second.family,
        is_as_written=first.is_as_written and second.is_as_written,
    )


def _has_rice(item: MenuItem) -> bool:
    return any(word in f"{item.name}{item.dish.ingredients}" for word in ("便当", "米饭", "盖饭"))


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
    is_slight = named.end - named.start == 1 or (text[named.start : named.end] == "套餐" and len(before) > 1)
    if not (is_slight or words.FOOD & set(before)) or re.fullmatch(
        "[微中特重少多去]?[辣冰糖]|冰镇|热|常温", before
    ):
        before = ""
    if not (set(after) & set(words.HEADS) or is_slight):
        after = ""
    items = [
        item for item in named.items if all(_is_choice_of(word, item) for word in (before, after) if word)
    ]
    if named.items and (items or not (before or after)):
        named.items = items or named.items
        return named
    while is_free(end) or (end < len(text) and text[end] in words.HEADS):
        end += 1
    return Named(named.start - len(before), end, [], family=named.family)


def misspelt(name: str, items: list[MenuItem]) -> list[MenuItem]:
    """Return the dishes whose names hold these words but for one character, which is no other meat or staple."""

    def differs_slightly(piece: str) -> bool:
        different = [pair for pair in zip(name, piece, strict=True) if pair[0] != pair[1]]
        return len(different) == 1 and not set(different[0]) <= words.FOOD

    return [
        item
        for item in items
        if len(name) > 2
        and any(differs_slightly(item.name[i : i + len(name)]) for i in range(len(item.name) - len(name) + 1))
    ]


def other_food(text: str) -> str:
    """Return the longest stretch of a message that is no stop word, which may be a dish that is not sold."""
    pieces = re.findall(r"[\u4e00-\u9fffa-z]+", words.STOP.sub(" ", text))
    return max(pieces, key=len, default="")


def is_food(name: str) -> bool:
    in_food = sum(character in words.FOOD for character in name)
    return name in words.OTHER_DISHES or (
        1 < len(name) <= LONGEST_NAME
        and (
            name[-1] in words.HEADS
            or name.endswith("套餐")
            or 2 * in_food >= len(name) > 2
            or in_food == len(name)
        )
    )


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
