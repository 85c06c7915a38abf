"""A question about the menu, and what a follow-up may lean on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from knowledge.catalog import MenuItem
from support.bot.menu.orders import Line


class Kind(StrEnum):
    ALLERGENS = "allergens"
    CHEAPEST = "cheapest"
    BUDGET = "budget"
    PARTY = "party"
    TOTAL = "total"
    MILD = "mild"
    RECOMMEND = "recommend"
    PRICE = "price"
    SIZES = "sizes"
    OPTIONS = "options"
    KINDS = "kinds"
    CONTENTS = "contents"
    AVAILABLE = "available"
    NOT_SOLD = "not_sold"
    DETAILS = "details"  # Something about a dish that no pattern names, so all that is known is told.


ABOUT_ONE_DISH = (Kind.ALLERGENS, Kind.PRICE, Kind.SIZES, Kind.OPTIONS, Kind.CONTENTS, Kind.AVAILABLE)


@dataclass(frozen=True)
class Context:
    """What the last question about the menu was about."""

    kind: str = ""
    dish_ids: Sequence[int] = ()
    size: str = ""
    thing: str = ""
    lines: Sequence[Sequence[Any]] = ()  # Of a total: each dish's id, size and count.
    is_latest: bool = True  # No other question has come since.


@dataclass
class MenuQuestion:
    kind: Kind
    items: list[MenuItem] = field(default_factory=list)  # The dishes asked about, or those to choose among.
    is_ambiguous: bool = False  # One of `items` is meant, and the customer must say which.
    is_named: bool = False  # The message itself names them.
    is_as_written: bool = True
    lines: list[Line] = field(default_factory=list)
    also_price: bool = False
    thing: str = ""  # An ingredient or an allergen that is asked about, or a dish that is not sold.
    amount: float = 0  # Yuan for a budget.
    people: int = 0
    avoided: Sequence[
        str
    ] = ()  # Allergens that the customer keeps away from, so no suggestion may list them.

    def context(self, shown: Sequence[MenuItem]) -> Context:
        """Return what a follow-up may lean on, given the dishes that the reply named."""
        line = self.lines[0] if self.lines else None
        items = [line.item] if line and self.kind == Kind.TOTAL else shown
        size = line.size["name"] if line and line.size else ""
        lines = [[one.item.id, one.size["name"], one.count] for one in self.lines if one.size]
        ids = [] if self.kind == Kind.NOT_SOLD else [item.id for item in items]
        return Context(self.kind, ids, size, self.thing, lines)
