"""Reference material for staff. No customer is answered from it."""

import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.tenants.models import Owned, Shop


class Collection(Owned):
    name = models.CharField(max_length=100)
    origin = models.TextField(blank=True)  # The folder or the archive that it mirrors.
    is_builtin = models.BooleanField(default=False)
    # Changes with its documents, so each process knows when its index is old.
    stamp = models.UUIDField(default=uuid.uuid4)
    is_linked = models.BooleanField(default=True)  # False from a sync's first write until its end.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["merchant", "name"], name="collection_name")]

    def __str__(self) -> str:
        return self.name


class Layout(models.TextChoices):
    MARKDOWN = "markdown"
    PLAIN = "plain"
    PAGED = "paged"  # Plain, with a form feed between pages.


class Document(Owned):
    SHOPS_SEE_HEAD_OFFICE = True

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="documents", db_index=False)
    path = models.CharField(max_length=500)
    digest = models.CharField(max_length=64)  # Of the file's bytes.
    title = models.TextField()
    text = models.TextField(blank=True)
    layout = models.CharField(max_length=10, choices=Layout, default=Layout.MARKDOWN)
    error = models.TextField(blank=True)
    # Sentences that name what the text lacks. Null when the first release read it, so a sync reads it again.
    left_out = ArrayField(models.TextField(), null=True)
    scanned_pages = ArrayField(models.PositiveIntegerField(), default=list, db_default=[])
    aliases = ArrayField(models.TextField(), default=list)
    tags = ArrayField(models.TextField(), default=list)  # Written in the file.
    suggested_tags = ArrayField(models.TextField(), default=list)
    tagged_digest = models.CharField(max_length=64, blank=True)
    shop = models.ForeignKey(Shop, models.CASCADE, null=True, related_name="+")
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "path"], name="document_path")]

    def __str__(self) -> str:
        return self.title

    @property
    def all_tags(self) -> list[str]:
        return list(dict.fromkeys(self.tags + self.suggested_tags))


class Passage(Owned):
    """A part of a document that search can find. It is derived from the document's text."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="passages", db_index=False)
    number = models.PositiveIntegerField()
    breadcrumb = ArrayField(models.TextField())
    text = models.TextField()
    page = models.PositiveIntegerField(null=True)
    is_scanned = models.BooleanField(default=False, db_default=False)
    first_line = models.PositiveIntegerField()
    last_line = models.PositiveIntegerField()
    block_ids = ArrayField(models.TextField())
    terms = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="passage_number")]

    @property
    def location(self) -> str:
        if self.page and self.is_scanned:
            return _("page %d, recognised in a scan") % self.page
        if self.page:
            return _("page %d") % self.page
        if self.first_line == self.last_line:
            return _("line %d") % self.first_line
        return _("lines %(first)d–%(last)d") % {"first": self.first_line, "last": self.last_line}

    @property
    def address(self) -> str:
        return passage_address(self.document_id, self.number)


def passage_address(document_id: int, first: int, last: int | None = None) -> str:
    """Return the URL of a document's page at the passages numbered `first` to `last`."""
    return f"{reverse('admin:document', args=[document_id])}?from={first}&to={last or first}#passage-{first}"


class Link(Owned):
    """A link from a passage to a document. With no target, it leads to any article of that title or key."""

    source = models.ForeignKey(Document, models.CASCADE, related_name="links")
    passage_number = models.PositiveIntegerField()
    name = models.CharField(max_length=500)  # Normalised.
    anchor = models.TextField(blank=True)  # A heading, or ^ and a block id.
    label = models.TextField()
    target = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="backlinks")

    class Meta:
        indexes = [
            models.Index(fields=["merchant", "name"], condition=models.Q(target=None), name="loose_links")
        ]
