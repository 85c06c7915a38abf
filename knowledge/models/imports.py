"""Uploaded files of articles, and the stages of importing them."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from knowledge.models.changes import ChangeSet, State
from knowledge.tenants.models import ShopOwned, User


class Stage(models.TextChoices):
    CHECKING = "checking", _("Checking")
    CHECKED = "checked", _("Not imported yet")
    SAVING = "saving", _("Importing")
    DONE = "done", _("Imported")
    UNDONE = "undone", _("Undone")


class Overwrite(models.TextChoices):
    """What a file can do to an existing article without its author meaning to."""

    BLANKS = "blanks"  # A blank cell erases a value.
    SHEET_NAMES = "sheet-names"  # A sheet's name moves an article to another category.
    STATUS = "status"  # An article that is out of use is published.


class Undoable(ShopOwned):
    """An import, with the change sets that it made and how far they have been taken back."""

    name: Any
    stage: Any
    applied = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="+")
    waiting = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="+")
    # The part of its undoing that needs approval, and the rows that were edited since and so stay.
    undoing = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="+")
    kept = ArrayField(models.TextField(), default=list, db_default=[])

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def is_busy(self) -> bool:
        return self.stage in (Stage.CHECKING, Stage.SAVING)

    @property
    def can_undo(self) -> bool:
        """An undoing that was not approved can be asked for again."""
        if self.stage == Stage.UNDONE:
            return bool(self.undoing and self.undoing.state not in (State.PENDING, State.APPLIED))
        return self.stage == Stage.DONE and bool(self.applied_id or self.waiting_id)

    @property
    def status(self) -> str:
        if self.stage == Stage.UNDONE and self.undoing and self.undoing.is_pending:
            return gettext("Not undone yet: it waits for approval")
        if self.stage == Stage.UNDONE and (self.kept or self.can_undo):
            return gettext("Not wholly undone")
        return str(Stage(self.stage).label)


class Import(Undoable):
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
    overwrites = ArrayField(models.TextField(choices=Overwrite), default=list, db_default=[])  # Those chosen.
    new_categories = ArrayField(models.TextField(), default=list, db_default=[])
