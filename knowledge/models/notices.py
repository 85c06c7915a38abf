"""Notices, which are added to answers until they end."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from knowledge.models.versioned import Values, Versioned
from knowledge.tenants.models import Shop


class Notice(Versioned):
    """A temporary line, added to the answers that it concerns."""

    EDITABLE = ("text", "articles", "ends_at", "shop_id")

    text = models.CharField(_("notice"), max_length=200)
    # Empty means every answer outside the high-risk categories.
    articles = ArrayField(models.BigIntegerField(), default=list, verbose_name=_("added to these answers"))
    ends_at = models.DateTimeField(_("ends"))
    shop = models.ForeignKey(
        Shop, models.CASCADE, null=True, blank=True, related_name="+", verbose_name=_("shop")
    )
    history = HistoricalRecords()

    def __str__(self) -> str:
        return self.text

    def absence(self) -> Values:
        return {"ends_at": min(timezone.now(), self.ends_at)}
