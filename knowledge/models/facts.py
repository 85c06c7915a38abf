"""Facts, such as the opening hours, that belong to a merchant or to one of its shops."""

from collections.abc import Collection, Iterable
from typing import Self

from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from knowledge.models.versioned import Values, Versioned
from knowledge.tenants.models import Shop


class Fact(Versioned):
    """A value that answers quote as {{name}}. An empty value counts as missing."""

    EDITABLE = ("name", "value", "shop_id")

    name = models.CharField(_("name"), max_length=30)
    value = models.CharField(_("value"), max_length=200, blank=True)
    shop = models.ForeignKey(
        Shop, models.CASCADE, null=True, blank=True, related_name="+", verbose_name=_("shop")
    )
    history = HistoricalRecords()

    class Meta:
        verbose_name = _("shop detail")
        constraints = [
            models.UniqueConstraint(
                fields=["merchant", "name", "shop"], name="fact_name", nulls_distinct=False
            )
        ]

    def __str__(self) -> str:
        return f"{self.name}（{self.shop}）" if self.shop_id else self.name

    @property
    def identity(self) -> str:
        return f"{self.name}@{self.shop_id}" if self.shop_id else self.name

    @classmethod
    def holders(cls, identities: Collection[str]) -> Iterable[Self]:
        return cls.objects.all()

    def absence(self) -> Values:
        return {"value": ""}
