"""Uploaded files of articles, and the stages of importing them."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from knowledge.models.changes import ChangeSet
from knowledge.tenants.models import ShopOwned, User


class Stage(models.TextChoices):
    CHECKING = "checking", _("Checking")
    CHECKED = "checked", _("Not imported yet")
    SAVING = "saving", _("Importing")
    DONE = "done", _("Imported")
    UNDONE = "undone", _("Undone")


class Import(ShopOwned):
    """An uploaded file and what became of it. The bytes are here so that any worker can read them."""

    name = models.CharField(max_length=255)
    data = models.BinaryField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    mapping = models.JSONField(null=True)
    has_header = models.BooleanField(default=True)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.CHECKING)
    percent = models.PositiveSmallIntegerField(default=0)
    preview = models.JSONField(default=dict)
    applied = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="+")
    waiting = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    @property
    def is_busy(self) -> bool:
        return self.stage in (Stage.CHECKING, Stage.SAVING)
