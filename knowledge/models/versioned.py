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
        """What no other row of this kind may share; empty when anything goes."""
        return ""

    @classmethod
    def holders(cls, identities: Collection[str]) -> Iterable[Self]:
        """At least the saved rows that have these identities."""
        return []

    @classmethod
    def unsaved(cls, pk: int | None, values: Values) -> Self:
        row = cls().assign(values)
        row.pk = pk
        return row

    def absence(self) -> Values:
        """The values with which it reaches no customer. Nothing versioned is ever deleted."""
        raise NotImplementedError

    def values(self) -> Values:
        """The editable fields, as JSON can hold them."""
        values = {name: getattr(self, name) for name in self.EDITABLE}
        return {
            name: v.astimezone(UTC).isoformat() if isinstance(v, datetime) else v
            for name, v in values.items()
        }

    def assign(self, values: Values) -> Self:
        for field in self._meta.concrete_fields:
            if field.attname in values and field.attname in self.EDITABLE:
                setattr(self, field.attname, field.to_python(values[field.attname]))
        return self
