"""Who is acting, and what they may do."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from enum import Flag, auto
from typing import Self

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.utils.translation import gettext as _

from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Activity, ActivityType, ApiKey, KeyKind, Membership, Merchant, Role, User


class Permission(Flag):
    ASK = auto()
    VIEW = auto()
    EDIT = auto()
    SERVE = auto()  # Read customers' conversations and handle tickets.
    APPROVE = auto()
    ERASE = auto()
    HEAD_OFFICE = auto()  # What concerns every shop. It is lost by being limited to some.
    OWN = auto()  # Loosen rules; manage people and keys.
    SHOPS = auto()  # Add shops, and change their names, regions and clocks.


READER = Permission.ASK | Permission.VIEW | Permission.HEAD_OFFICE
ROLE_PERMISSIONS: dict[str, Permission] = {
    Role.OWNER: ~Permission(0),
    Role.MANAGER: ~(Permission.OWN | Permission.SHOPS),
    Role.EDITOR: READER | Permission.EDIT,
    Role.AGENT: READER | Permission.SERVE,
    Role.VIEWER: READER,
}
KEY_PERMISSIONS: dict[str, Permission] = {
    KeyKind.BOT: Permission.ASK,
    KeyKind.TEST: Permission.ASK,
    KeyKind.MANAGE: READER | Permission.EDIT | Permission.ERASE | Permission.SHOPS,
}


@dataclass(frozen=True)
class Actor:
    merchant: Merchant
    name: str
    rights: Permission
    user: User | None = None
    is_test: bool = False

    @classmethod
    def member(cls, membership: Membership) -> Self:
        user = membership.user
        return cls(membership.merchant, user.username, ROLE_PERMISSIONS[membership.role], user).limited_to(
            membership.shop_ids
        )

    @classmethod
    def key(cls, key: ApiKey) -> Self:
        actor = cls(key.merchant, f"API {key}", KEY_PERMISSIONS[key.kind], is_test=key.kind == KeyKind.TEST)
        return actor.limited_to([key.shop_id] if key.shop_id else [])

    @classmethod
    def operator(cls, merchant: Merchant, user: User | None = None) -> Self:
        """The service's operator: in the admin as `user`, or else at the command line."""
        # The space keeps these apart from every username.
        return cls(
            merchant, f"ShopKB {user.username}" if user else "ShopKB 系统", ROLE_PERMISSIONS[Role.OWNER], user
        )

    @classmethod
    def visitor(cls, merchant: Merchant) -> Self:
        return cls(merchant, "", Permission.ASK)

    @classmethod
    def of(cls, merchant: Merchant, user: User | None, name: str = "") -> Self:
        """Return the present standing of whoever started some work: a user, or else whatever had this name.

        A member who has left, a closed account and a revoked key have no rights.
        """
        if user is None:
            keys = map(cls.key, ApiKey.objects.filter(merchant=merchant, revoked_at=None))
            candidates = [cls.operator(merchant), *keys]
            return next(
                (actor for actor in candidates if actor.name == name), cls(merchant, name, Permission(0))
            )
        if user.is_active and (membership := Membership.objects.filter(merchant=merchant, user=user).first()):
            return cls.member(membership)
        if user.is_active and user.is_operator:
            return cls.operator(merchant, user)
        return cls(merchant, name, Permission(0))

    def limited_to(self, shop_ids: Sequence[int]) -> Self:
        """`merchant_scope(actor.merchant)` then shows these shops' rows alone."""
        if not shop_ids:
            return self
        merchant = copy(self.merchant)
        merchant.limited_to = tuple(shop_ids)
        return replace(
            self,
            merchant=merchant,
            rights=self.rights & ~(Permission.HEAD_OFFICE | Permission.OWN | Permission.SHOPS),
        )

    def own_shop_id(self) -> int | None:
        """The shop that what it writes is for. None means head office."""
        if len(self.merchant.limited_to) > 1:
            raise UserError(_("Choose one shop first, at the top of the page."))
        return next(iter(self.merchant.limited_to), None)

    def may_write(self, shop_id: int | None) -> bool:
        return not self.merchant.limited_to or shop_id in self.merchant.limited_to

    @property
    def writable(self) -> Q:
        return Q(shop__in=self.merchant.limited_to) if self.merchant.limited_to else Q()

    def can(self, right: Permission) -> bool:
        return right in self.rights

    def require(self, right: Permission) -> None:
        if not self.can(right):
            raise PermissionDenied(_("Your role or key does not allow this."))

    def log(self, deed: ActivityType, subject: object = "") -> None:
        Activity.objects.create(actor=self.name, deed=deed, subject=str(subject))
