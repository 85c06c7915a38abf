"""The parts of the admin's menu. The menu itself is the list that `settings.ADMIN_MENU` names."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from django.conf import settings
from django.urls import reverse
from django.utils.module_loading import import_string

from knowledge.tenants.actors import Actor, Permission


@dataclass(frozen=True)
class MenuItem:
    title: object
    icon: str
    route: str
    permission: Permission
    count: Callable[[], int] | None = None  # How many things wait there.
    on_tab_bar: bool = False
    for_chains: bool = False

    def is_shown_to(self, actor: Actor) -> bool:
        return actor.can(self.permission) and (actor.merchant.is_chain or not self.for_chains)


@dataclass(frozen=True)
class MenuSection:
    heading: object
    items: list[MenuItem]


@dataclass
class MenuEntry:
    """An item as one page shows it."""

    item: MenuItem
    heading: object
    url: str
    active: bool = False

    @cached_property
    def count(self) -> int:
        # The template reads this, since only then is the merchant's scope sure to be open.
        return self.item.count() if self.item.count else 0


def menu_for(actor: Actor, path: str) -> list[MenuEntry]:
    """Return the entries that the actor may open, with the one that `path` belongs to marked as active."""
    entries = [
        MenuEntry(item, section.heading, reverse(item.route))
        for section in import_string(settings.ADMIN_MENU)
        for item in section.items
        if item.is_shown_to(actor)
    ]
    enclosing = [entry for entry in entries if path.startswith(entry.url)]
    if enclosing:
        closest = max(enclosing, key=lambda entry: len(entry.url))
        closest.active = True
    return entries
