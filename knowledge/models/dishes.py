"""The menu: dishes, the prices that single shops charge for them, and what is sold out."""

from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from knowledge.models.imports import Stage, Undoable
from knowledge.models.versioned import Values, Versioned
from knowledge.tenants.models import Owned, Shop
from knowledge.text.prices import write_size

PRICES_STALE_AFTER = timedelta(days=30)


def _texts(name: Any) -> ArrayField:
    return ArrayField(models.TextField(), default=list, blank=True, verbose_name=name)


class Dish(Versioned):
    """An item on the menu. A set meal is a dish whose ingredients name other dishes."""

    EDITABLE = (
        "name",
        "sections",
        "aliases",
        "sizes",
        "unit",
        "options",
        "ingredients",
        "allergens",
        "description",
        "on_menu",
        "shop_id",
    )
    # A price must be able to change while an allergen waits for approval.
    KEEPS_WAITING_CHANGES = True

    name = models.CharField(_("dish"), max_length=100)
    sections = _texts(_("menu section"))
    aliases = _texts(_("other names"))
    # Each is {"name", "price"}. The price is exact text such as "26.8", or null for the market price.
    sizes = models.JSONField(_("sizes and prices"), default=list)
    unit = models.CharField(_("unit"), max_length=20, blank=True)
    options = _texts(_("options"))
    ingredients = _texts(_("ingredients"))
    allergens = _texts(_("allergens"))  # Empty means not recorded, and never "none".
    description = models.TextField(_("description"), blank=True)
    on_menu = models.BooleanField(
        _("on the menu"), default=True, choices=[(True, _("Yes")), (False, _("No"))]
    )
    shop = models.ForeignKey(
        Shop, models.CASCADE, null=True, blank=True, related_name="+", verbose_name=_("shop")
    )
    checked_at = models.DateTimeField(default=timezone.now)  # When its prices were last confirmed.
    history = HistoricalRecords(excluded_fields=["checked_at"])

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["merchant", "name", "shop"], name="dish_name", nulls_distinct=False
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def identity(self) -> str:
        return f"{self.name}@{self.shop_id}" if self.shop_id else self.name

    @classmethod
    def holders(cls, identities: Collection[str]) -> Iterable[Self]:
        names = {*identities, *(identity.rpartition("@")[0] for identity in identities)}
        return cls.objects.filter(name__in=names)

    @property
    def written_prices(self) -> str:
        return " / ".join(map(write_size, self.sizes))

    def absence(self) -> Values:
        return {"on_menu": False}


class ShopPrices(Versioned):
    """What one shop charges for a dish of head office's. A size that is not listed keeps head office's price."""

    EDITABLE = ("sizes", "dish_id", "shop_id")

    dish = models.ForeignKey(Dish, models.CASCADE, related_name="shop_prices", verbose_name=_("dish"))
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", verbose_name=_("shop"))
    sizes = models.JSONField(_("sizes and prices"), default=list)
    history = HistoricalRecords()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dish", "shop"], name="one_shop_price")]

    def __str__(self) -> str:
        return f"{self.dish}（{self.shop}）"

    @property
    def identity(self) -> str:
        return f"{self.dish_id}@{self.shop_id}"

    @classmethod
    def holders(cls, identities: Collection[str]) -> Iterable[Self]:
        return cls.objects.filter(dish__in={identity.partition("@")[0] for identity in identities})

    def absence(self) -> Values:
        return {"sizes": []}


class SoldOut(Owned):
    """A dish that a shop has run out of. It is back by itself when the business day ends."""

    dish = models.ForeignKey(Dish, models.CASCADE, related_name="+")
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dish", "shop"], name="one_sold_out")]


class MenuImport(Undoable):
    """A menu that was uploaded, pasted or photographed, as rows that can be corrected before they are saved."""

    name = models.CharField(max_length=255)
    created_at = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.CHECKED)
    rows = models.JSONField(default=list)
    error = models.TextField(blank=True)
    left_out = ArrayField(models.TextField(), default=list, db_default=[])
