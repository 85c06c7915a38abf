"""Drafts, and the record of which tags were suggested for an article."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from knowledge.ai.endpoint import Failure
from knowledge.models import Article, Document
from knowledge.models.documents import passage_address
from knowledge.tenants.models import Owned, ShopOwned

TYPES = ("售后", "产品", "运营", "行业")
MAX_CANDIDATES = 3  # How many of the related articles are offered for a merge.


class DraftStatus(models.TextChoices):
    PENDING = "pending", _("Waiting for review")
    ACCEPTED = "accepted", _("Became an answer")
    MERGED = "merged", _("Merged")
    SPLIT = "split", _("Split up")
    FILED = "filed", _("Kept for staff")
    DISCARDED = "discarded", _("Discarded")
    REPLACED = "replaced", _("Replaced by a newer draft")


class Kind(models.TextChoices):
    """The kinds of knowledge that a chat can yield."""

    FAQ = "faq", _("Question and answer")
    ROOT_CAUSE = "root_cause", _("Root cause")
    PROCEDURE = "procedure", _("Procedure")
    LESSON = "lesson", _("Lesson learned")
    FALSE_HYPOTHESIS = "false_hypothesis", _("False hypothesis")


class AdvisedAction(models.TextChoices):
    MERGE = "merge", _("Advice: merge")
    NEW = "new", _("Advice: a new answer")
    SPLIT = "split", _("Advice: split")


class Confidence(models.TextChoices):
    HIGH = "high", _("Fairly sure")
    MEDIUM = "medium", _("Not so sure")
    LOW = "low", _("Unsure")


class ModelHelp(models.TextChoices):
    WANTED = "wanted", _("AI has yet to read this draft.")
    USED = "used", _("AI helped with this draft.")
    FAILED = "failed", _("AI gave nothing usable, so this was worked out without it.")


class Draft(ShopOwned):
    """A text that may become an article. It is in no search index, so no customer can get it."""

    day = models.DateField()
    sequence = models.PositiveIntegerField()
    title = models.CharField(max_length=500)
    content = models.TextField()
    digest = models.CharField(max_length=64)
    type = models.CharField(max_length=50)
    source = models.CharField(max_length=500, blank=True)
    author_name = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)

    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")
    passage_number = models.PositiveIntegerField(null=True)
    conversation_id = models.BigIntegerField(null=True)  # No foreign key: conversations are in a higher app.
    kind = models.CharField(max_length=20, choices=Kind, blank=True)
    one_offs = ArrayField(models.TextField(), default=list)  # Said to one customer, and left out.

    tags = models.JSONField(default=dict)  # By kind: problem, wording and product.
    synonyms = ArrayField(models.TextField(), default=list)
    category = models.CharField(max_length=50, blank=True)
    related = models.JSONField(default=list)  # Best first; the first three are the candidates.
    advised = models.CharField(max_length=10, choices=AdvisedAction)
    target = models.ForeignKey(Article, models.SET_NULL, null=True, related_name="+")
    reason = models.TextField()
    sureness = models.CharField(max_length=10, choices=Confidence)
    model_help = models.CharField(max_length=10, choices=ModelHelp, blank=True)
    model_failure = models.CharField(
        max_length=20, blank=True, default="", db_default=""
    )  # A Failure's name.
    reads_as_internal = models.BooleanField(default=False, db_default=False)  # Such as wages or cost prices.
    # Who, in a shop, has asked head office to merge it into `target`.
    proposed_by = models.CharField(max_length=200, blank=True, default="", db_default="")
    stamp = models.UUIDField(null=True)  # The stamp of the catalog that the advice is based on.

    fate = models.CharField(max_length=10, choices=DraftStatus, default=DraftStatus.PENDING)
    decided_by = models.CharField(max_length=200, blank=True)
    change = models.ForeignKey("knowledge.Change", models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["merchant", "day", "sequence"], name="draft_number")]
        indexes = [
            models.Index(
                fields=["merchant", "digest"], condition=models.Q(fate="pending"), name="pending_drafts"
            ),
            models.Index(fields=["merchant", "conversation_id"]),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def number(self) -> str:
        return f"{self.sequence:03}-{self.day:%Y%m%d}"

    @property
    def is_pending(self) -> bool:
        return self.fate == DraftStatus.PENDING

    @property
    def is_for_staff(self) -> bool:
        return self.reads_as_internal or self.kind in (Kind.ROOT_CAUSE, Kind.LESSON, Kind.FALSE_HYPOTHESIS)

    def is_outdated_by(self, stamp: UUID | None) -> bool:
        """Say whether its advice should be worked out again. A model's and a person's advice stand."""
        return (
            self.is_pending
            and self.stamp != stamp
            and self.model_help != ModelHelp.USED
            and not self.proposed_by
        )

    @property
    def model_note(self) -> str:
        return str(Failure[self.model_failure]) if self.model_failure else self.get_model_help_display()

    @property
    def all_tags(self) -> list[str]:
        return [tag for kind in ("problem", "wording", "product") for tag in self.tags.get(kind, [])]

    @property
    def candidates(self) -> list[dict[str, Any]]:
        return self.related[:MAX_CANDIDATES]

    @property
    def source_address(self) -> str:
        if self.document_id:
            return passage_address(self.document_id, self.passage_number or 1)
        if self.conversation_id:
            return reverse(settings.CONVERSATION_PAGE, args=[self.conversation_id])
        return ""


class SuggestedTags(Owned):
    """Records which of an article's tags no person set, and a digest of the text they were suggested for."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="+")
    tags = ArrayField(models.TextField())
    digest = models.CharField(max_length=64)
