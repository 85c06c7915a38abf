from django.db import models

from knowledge.tenants.models import Owned


class ModelUsage(Owned):
    """What a merchant's calls to outside models cost in one month."""

    month = models.DateField()
    purpose = models.CharField(max_length=20)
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
