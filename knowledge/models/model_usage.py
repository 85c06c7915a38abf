"""Monthly totals of the calls to outside language and embedding models."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from knowledge.tenants.models import Owned

PURPOSES = {
    "embedding": _("Matching by meaning"),
    "reply": _("Writing replies"),
    "draft": _("Drafts"),
    "tags": _("Suggested tags"),
    "chat": _("Learning from chats"),
    "ask": _("Staff's questions"),
    "assistant": _("Assistant"),
}


class ModelUsage(Owned):
    """What a merchant's calls to outside models cost in one month."""

    SHOPS_MAY = ("INSERT", "UPDATE")  # Every shop spends from the one budget.

    month = models.DateField()
    purpose = models.CharField(max_length=20, choices=PURPOSES)
    calls = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    milliseconds = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "month", "purpose"], name="one_usage_a_month")
        ]

    @property
    def mean_milliseconds(self) -> int:
        return self.milliseconds // max(self.calls, 1)
