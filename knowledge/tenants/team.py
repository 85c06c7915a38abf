"""Manages a merchant's people with invitations, roles and password links. No e-mail is needed."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import Conflict, UserError
from knowledge.tenants.locks import advisory_lock
from knowledge.tenants.models import ActivityType, Invitation, Membership, Role, Shop, User, digest
from knowledge.tenants.scope import merchant_scope

LINK_LIFETIME = timedelta(days=7)
TOKEN_BYTES = 24


def _create_link(by: Actor, role: str, member: Membership | None = None, shop_ids: Sequence[int] = ()) -> str:
    token = secrets.token_urlsafe(TOKEN_BYTES)
    expires_at = timezone.now() + LINK_LIFETIME
    Invitation.objects.create(
        role=role,
        shop_ids=list(shop_ids),
        member=member,
        inviter=by.user,
        digest=digest(token),
        expires_at=expires_at,
    )
    return token


@transaction.atomic
def invite(role: Role, shops: Sequence[Shop] = (), *, by: Actor) -> str:
    """Create an invitation and return its link's token. Only the token's hash is kept."""
    by.require(Permission.OWN)
    by.log(ActivityType.INVITED, role.label)
    return _create_link(by, role, shop_ids=_checked_shop_ids(role, shops))


def _checked_shop_ids(role: Role, shops: Sequence[Shop]) -> list[int]:
    if shops and role == Role.OWNER:
        raise UserError(_("An owner cannot be limited to some shops."))
    return [shop.pk for shop in shops]


@transaction.atomic
def cancel_invitation(invitation: Invitation, *, by: Actor) -> None:
    by.require(Permission.OWN)
    invitation.delete()


@transaction.atomic
def password_link(member: Membership, *, by: Actor) -> str:
    """Create a link that sets a member's password, in place of any earlier one, and return its token."""
    by.require(Permission.OWN)
    _require_no_other_merchant(member)
    member.invitation_set.all().delete()
    by.log(ActivityType.PASSWORD_LINK, member.user)
    return _create_link(by, member.role, member)


def _require_no_other_merchant(member: Membership) -> None:
    """Refuse an account that opens anything but this merchant, since whoever sets a password can log in with it."""
    user = User.objects.select_for_update().get(pk=member.user_id)
    if user.is_operator or user.memberships.exclude(pk=member.pk).exists():
        raise UserError(
            _(
                "This person also belongs to another shop, so only the operator of this service can reset the password."
            )
        )


@transaction.atomic
def set_role(member: Membership, role: Role | None, shops: Sequence[Shop] = (), *, by: Actor) -> None:
    """Change a member's role and shops. A role of None removes the member."""
    by.require(Permission.OWN)
    advisory_lock("team", by.merchant.pk)
    other_owners = Membership.objects.filter(merchant=by.merchant, role=Role.OWNER).exclude(pk=member.pk)
    if role != Role.OWNER:
        if not other_owners.exists():
            raise UserError(_("A shop needs an owner. Make someone else an owner first."))
        # Or a former owner could come back through a link of their own.
        Invitation.objects.filter(merchant=by.merchant, inviter=member.user).delete()
    if role is None:
        by.log(ActivityType.REMOVED, member.user)
        member.delete()
    else:
        shop_names = "、".join(map(str, shops))
        by.log(ActivityType.ROLE_CHANGED, f"{member.user} → {role.label} {shop_names}".strip())
        member.shop_ids = _checked_shop_ids(role, shops)
        member.role = role
        member.save(update_fields=["role", "shop_ids"])


@transaction.atomic
def accept(
    invitation: Invitation, *, user: User | None = None, username: str = "", password: str = ""
) -> User:
    """Use a link, once: to set a member's password, to join as `user`, or to join with a new account."""
    if user:
        # This takes turns with a password reset, which needs the account to belong nowhere else.
        user = User.objects.select_for_update().get(pk=user.pk)
    with merchant_scope(invitation.merchant):
        deleted, _by_model = Invitation.objects.filter(pk=invitation.pk).delete()
        if not deleted:
            raise Conflict(_("This link has been used or has expired. Ask for a new one."))
        if member := invitation.member:
            _save_password(member, password)
            return member.user
        user = user or User.objects.create_user(username, password)
        _create_membership(invitation, user)
        return user


def _save_password(member: Membership, password: str) -> None:
    _require_no_other_merchant(member)  # They may have joined another merchant since the link was made.
    member.user.set_password(password)
    member.user.save(update_fields=["password"])
    Actor.member(member).log(ActivityType.PASSWORD_SET)


def _create_membership(invitation: Invitation, user: User) -> None:
    member, created = Membership.objects.get_or_create(
        merchant=invitation.merchant,
        user=user,
        defaults={"role": invitation.role, "shop_ids": invitation.shop_ids},
    )
    if not created:
        raise Conflict(_("You already belong to this shop. Send the link to the person it is for."))
    Actor.member(member).log(ActivityType.JOINED, member.get_role_display())
