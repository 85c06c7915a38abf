"""A shop's own versions of head office's articles."""

from collections.abc import Collection, Iterable
from typing import Self

from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from knowledge.models.articles import Article
from knowledge.models.versioned import Values, Versioned
from knowledge.tenants.models import Shop


class OverrideMode(models.TextChoices):
    INHERITED = "inherited", _("Head office's text")
    OWN = "own", _("The shop's own text")
    HIDDEN = "hidden", _("Not used in this shop")


class Override(Versioned):
    """A shop's own text for a head-office article, or its hiding. The ways to ask stay head office's."""

    EDITABLE = ("use", "content", "head_content", "article_id", "shop_id")

    article = models.ForeignKey(Article, models.CASCADE, related_name="overrides", verbose_name=_("answer"))
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", verbose_name=_("shop"))
    use = models.CharField(_("uses"), max_length=10, choices=OverrideMode, default=OverrideMode.INHERITED)
    content = models.TextField(_("standard answer"), blank=True)
    # The article's text as the shop last saw it. Once the two differ, the override has drifted.
    head_content = models.TextField(_("Head office's text"), blank=True)
    history = HistoricalRecords()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "shop"], name="one_override")]

    def __str__(self) -> str:
        return f"{self.article}（{self.shop}）"

    @property
    def identity(self) -> str:
        return f"{self.article_id}@{self.shop_id}"

    @classmethod
    def holders(cls, identities: Collection[str]) -> Iterable[Self]:
        article_ids = {identity.partition("@")[0] for identity in identities}
        return cls.objects.filter(article__in=article_ids)

    def absence(self) -> Values:
        return {"use": OverrideMode.INHERITED, "content": ""}

    @property
    def has_drifted(self) -> bool:
        return self.use != OverrideMode.INHERITED and self.head_content != self.article.content


IN_FORCE = ~models.Q(use=OverrideMode.INHERITED)
DRIFTED = IN_FORCE & ~models.Q(head_content=models.F("article__content"))
