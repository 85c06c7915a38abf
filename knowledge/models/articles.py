"""Articles, with their categories, usage counters and search rows."""

import uuid
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from knowledge.models.versioned import Values, Versioned
from knowledge.tenants.models import Owned, Shop

DEFAULT_REVIEW_DAYS = 90


class Category(Owned):
    name = models.CharField(_("name"), max_length=50)
    parent = models.ForeignKey(
        "self",
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="children",
        verbose_name=_("belongs under"),
    )
    high_risk = models.BooleanField(_("edits need approval"), default=False)
    review_days = models.PositiveSmallIntegerField(_("days between checks"), default=DEFAULT_REVIEW_DAYS)
    # A promotion with an end date needs no check: it lapses.
    review_dated = models.BooleanField(default=True, editable=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["merchant", "name"], name="category_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_high_risk(self) -> bool:
        return self.high_risk or (self.parent is not None and self.parent.high_risk)

    @classmethod
    def tree(cls) -> list["Category"]:
        """Return every category, each child after its parent."""

        def position(category: "Category") -> tuple[int, bool]:
            top_level_id = category.parent_id or category.pk
            is_child = bool(category.parent_id)
            return top_level_id, is_child

        return sorted(cls.objects.select_related("parent"), key=position)


class Status(models.TextChoices):
    PUBLISHED = "published", _("In use")
    DRAFT = "draft", _("Draft")
    ARCHIVED = "archived", _("Taken down")


class OnMatch(models.TextChoices):
    ANSWER = "answer", _("Answer")
    TICKET = "ticket", _("Answer, and have a person follow up")
    HANDOFF = "handoff", _("Hand over to a person")


LOCKS = [(True, _("Locked: every shop uses it as it is")), (False, _("Open: a shop may reword or hide it"))]


def started(now: datetime) -> Q:
    """Return the filter for published articles that have started, whether or not they have expired."""
    return Q(status=Status.PUBLISHED) & (Q(valid_from=None) | Q(valid_from__lte=now))


def expired(now: datetime) -> Q:
    return Q(valid_until__lte=now)


def overdue(now: datetime) -> Q:
    """Return the filter for articles that were last checked longer ago than their review interval."""
    days = models.Case(
        models.When(category__review_dated=False, valid_until__isnull=False, then=DEFAULT_REVIEW_DAYS),
        default=Coalesce("category__review_days", DEFAULT_REVIEW_DAYS),
        output_field=models.IntegerField(),
    )
    interval = models.ExpressionWrapper(days * timedelta(days=1), output_field=models.DurationField())
    return Q(checked_at__lte=now - interval)


class Article(Versioned):
    """A standard answer, with the ways in which customers ask for it."""

    EDITABLE = (
        "title",
        "synonyms",
        "content",
        "boundary",
        "category_id",
        "tags",
        "status",
        "valid_from",
        "valid_until",
        "on_match",
        "topics",
        "key",
        "shops",
        "shop_id",
        "locked",
    )

    key = models.CharField(_("identifier"), max_length=200)
    category = models.ForeignKey(Category, models.RESTRICT, null=True, blank=True, verbose_name=_("category"))
    title = models.CharField(_("title"), max_length=500)
    content = models.TextField(_("standard answer"))
    synonyms = ArrayField(models.TextField(), default=list, verbose_name=_("how customers ask"))
    tags = ArrayField(models.TextField(), default=list, verbose_name=_("tags"))
    boundary = models.TextField(_("what must not be promised"), blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PUBLISHED)
    valid_from = models.DateTimeField(_("starts"), null=True, blank=True)
    valid_until = models.DateTimeField(_("ends"), null=True, blank=True)
    on_match = models.CharField(
        _("when a customer asks this"), max_length=10, choices=OnMatch, default=OnMatch.ANSWER
    )
    # None lets the search link topics by itself; an empty list means no topic.
    topics = ArrayField(models.TextField(), null=True, blank=True, verbose_name=_("common topics"))
    # The codes of the shops that use it; empty means all.
    shops = ArrayField(models.TextField(), default=list, verbose_name=_("shops"))
    # The shop that wrote it; none means head office.
    shop = models.ForeignKey(
        Shop, models.CASCADE, null=True, blank=True, related_name="+", verbose_name=_("shop")
    )
    # Whether shops must use it as it is. None means: if it is high-risk.
    locked = models.BooleanField(_("locked"), null=True, choices=LOCKS)
    checked_at = models.DateTimeField(default=timezone.now)
    history = HistoricalRecords(excluded_fields=["checked_at"])

    class Meta:
        verbose_name = _("answer")
        verbose_name_plural = _("answers")
        constraints = [
            models.UniqueConstraint(fields=["merchant", "key"], name="article_key"),
            models.CheckConstraint(condition=Q(valid_from__lt=F("valid_until")), name="article_starts_first"),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def identity(self) -> str:
        return self.key

    @classmethod
    def holders(cls, identities: Collection[str]) -> Iterable[Self]:
        return cls.objects.filter(key__in=identities).only("key")

    def is_for(self, shop: Shop) -> bool:
        return self.shop_id in (None, shop.pk) and (not self.shops or shop.code in self.shops)

    def absence(self) -> Values:
        return {"status": Status.ARCHIVED}

    @property
    def is_published(self) -> bool:
        return self.status == Status.PUBLISHED

    @property
    def is_expired(self) -> bool:
        return self.valid_until is not None and self.valid_until <= timezone.now()

    @property
    def is_upcoming(self) -> bool:
        return self.valid_from is not None and self.valid_from > timezone.now()


class Usage(Owned):
    """An article's counters. They are kept out of its history, where a rollback would rewind them."""

    SHOPS_MAY = ("UPDATE",)  # A shop's customers add to the counters of head office's articles.

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True)
    hits = models.PositiveIntegerField(default=0)
    useful = models.PositiveIntegerField(default=0)
    not_useful = models.PositiveIntegerField(default=0)


class SearchRow(Owned):
    """A published article, analysed for searching. It is derived, and `shopkb reindex` rebuilds it."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True)
    revision = models.UUIDField(default=uuid.uuid4)
    recipe = models.CharField(max_length=16)
    analysis = models.JSONField()
    grams = models.BinaryField()
