"""The base of every model that has versions and is edited through proposals."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Any, ClassVar, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from knowledge.tenants.models import Owned

Values = dict[str, Any]


class Versioned(Owned):
    """Something that decides what customers read. Only `propose()` writes these."""

    EDITABLE: ClassVar[tuple[str, ...]]
    # Whether a waiting change outlives an edit of the row's other fields. Otherwise any edit outdates it.
    KEEPS_WAITING_CHANGES = False
    SHOPS_SEE_HEAD_OFFICE = True
    history: ClassVar[Any]
    shop_id: Any
    objects: ClassVar[models.Manager[Self]] = models.Manager()

    version = models.PositiveIntegerField(default=0)
    updated_at = models.DateTimeField(_("last update"), default=timezone.now)
    # Names rather than users: keys edit too, and history must outlive an account.
    edited_by = models.CharField(max_length=200, blank=True)
    approved_by = models.CharField(max_length=200, blank=True)

    class Meta:
        abstract = True

    @property
    def identity(self) -> str:
        """Return the text that no other row of this kind may share, or "" if rows need not be unique."""
        return ""

    @classmethod
    def holders(cls, identities: Collection[str]) -> Iterable[Self]:
        """Return the saved rows that have these identities, and perhaps others too."""
        return []

    @classmethod
    def unsaved(cls, pk: int | None, values: Values) -> Self:
        row = cls().assign(values)
        row.pk = pk
        return row

    def absence(self) -> Values:
        """Return the values with which this row reaches no customer. An edit never deletes a row."""
        raise NotImplementedError

    def values(self) -> Values:
        """Return the editable fields in a form that JSON can hold."""
        values: Values = {}
        for name in self.EDITABLE:
            value = getattr(self, name)
            values[name] = value.astimezone(UTC).isoformat() if isinstance(value, datetime) else value
        return values

    def assign(self, values: Values) -> Self:
        """Set the editable fields that `values` names, without saving, and return this row."""
        for field in self._meta.concrete_fields:
            if field.attname in values and field.attname in self.EDITABLE:
                setattr(self, field.attname, field.to_python(values[field.attname]))
        return self
