"""Background jobs and their states. `knowledge.jobs` runs them."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from knowledge.tenants.models import ShopOwned, User


class JobState(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    RUNNING = "running", _("In progress")
    DONE = "done", _("Finished")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


class Job(ShopOwned):
    """Slow work for the worker, and what came of it. A file's bytes are here so that any worker can read them."""

    kind = models.CharField(max_length=20)  # A key of settings.JOBS.
    subject = models.CharField(max_length=255, blank=True)
    arguments = models.JSONField(default=dict)
    data = models.BinaryField(default=b"")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    author_name = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=JobState, default=JobState.WAITING)
    # When a worker may take it, also from one that has fallen silent. None once it is over.
    due_at = models.DateTimeField(null=True, default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(default=0)
    report = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["merchant", "kind", "subject"]),
            models.Index(fields=["merchant"], condition=models.Q(due_at__isnull=False), name="due_jobs"),
        ]

    @property
    def is_busy(self) -> bool:
        return self.due_at is not None
