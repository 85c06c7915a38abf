"""Who is acting, and what they may do."""

from dataclasses import dataclass
from enum import Flag, auto
from typing import Self

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from knowledge.tenants.models import Activity, ApiKey, Deed, KeyKind, Membership, Merchant, Role, User


class Right(Flag):
    ASK = auto()
    VIEW = auto()
    EDIT = auto()
    SERVE = auto()  # Read customers' conversations and handle tickets.
    APPROVE = auto()
    ERASE = auto()
    OWN = auto()  # Loosen rules; manage people and keys.


READER = Right.ASK | Right.VIEW
ROLE_RIGHTS: dict[str, Right] = {
    Role.OWNER: ~Right(0),
    Role.MANAGER: ~Right.OWN,
    Role.EDITOR: READER | Right.EDIT,
    Role.AGENT: READER | Right.SERVE,
    Role.VIEWER: READER,
}
KEY_RIGHTS: dict[str, Right] = {
    KeyKind.BOT: Right.ASK,
    KeyKind.TEST: Right.ASK,
    KeyKind.MANAGE: READER | Right.EDIT | Right.ERASE,
}


@dataclass(frozen=True)
class Actor:
    merchant: Merchant
    name: str
    rights: Right
    user: User | None = None
    is_test: bool = False

    @classmethod
    def member(cls, membership: Membership) -> Self:
        user = membership.user
        return cls(membership.merchant, user.username, ROLE_RIGHTS[membership.role], user)

    @classmethod
    def key(cls, key: ApiKey) -> Self:
        return cls(key.merchant, f"API {key}", KEY_RIGHTS[key.kind], is_test=key.kind == KeyKind.TEST)

    @classmethod
    def operator(cls, merchant: Merchant, user: User | None = None) -> Self:
        """The service's operator: in the admin as `user`, or else at the command line."""
        # The space keeps these apart from every username.
        return cls(
            merchant, f"ShopKB {user.username}" if user else "ShopKB 系统", ROLE_RIGHTS[Role.OWNER], user
        )

    @classmethod
    def visitor(cls, merchant: Merchant) -> Self:
        return cls(merchant, "", Right.ASK)

    @classmethod
    def of(cls, merchant: Merchant, user: User | None) -> Self:
        """A user's standing now, for work that they started earlier. One who has left has no rights."""
        if membership := Membership.objects.filter(merchant=merchant, user=user).first():
            return cls.member(membership)
        return cls.operator(merchant, user) if user and user.is_operator else cls(merchant, "", Right(0))

    def can(self, right: Right) -> bool:
        return right in self.rights

    def require(self, right: Right) -> None:
        if not self.can(right):
            raise PermissionDenied(_("Your role or key does not allow this."))

    def log(self, deed: Deed, subject: object = "") -> None:
        Activity.objects.create(actor=self.name, deed=deed, subject=str(subject))
