"""Deciding on change sets that wait."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.actions.applying import apply, lock_knowledge
from knowledge.models import ChangeSet, State
from knowledge.tenants.actors import ROLE_RIGHTS, Actor, Right
from knowledge.tenants.models import Deed, Membership
from knowledge.tenants.refusals import Conflict, Refusal

APPROVING_ROLES = [role for role, rights in ROLE_RIGHTS.items() if Right.APPROVE in rights]


def is_author(change_set: ChangeSet, actor: Actor) -> bool:
    return actor.user is not None and change_set.author_id == actor.user.pk


def may_approve(change_set: ChangeSet, actor: Actor) -> bool:
    """Another manager or owner; the author only where there is nobody else."""
    if not actor.can(Right.APPROVE):
        return False
    others = Membership.objects.filter(
        merchant=actor.merchant, role__in=APPROVING_ROLES, user__is_active=True
    )
    return not is_author(change_set, actor) or not others.exclude(user=actor.user).exists()


@transaction.atomic
def approve(change_set: ChangeSet, *, by: Actor, note: str = "") -> None:
    by.require(Right.APPROVE)
    _decide(change_set, by, note)
    if not may_approve(change_set, by):
        raise PermissionDenied(_("Another manager or the owner must approve your change."))
    change_set.self_confirmed = is_author(change_set, by)
    apply(change_set, list(change_set.changes.filter(state=State.PENDING)), by.merchant, approved_by=by.name)
    by.log(Deed.CONFIRMED if change_set.self_confirmed else Deed.APPROVED, change_set)


@transaction.atomic
def reject(change_set: ChangeSet, *, by: Actor, note: str = "") -> None:
    """The author's own rejection is a withdrawal, and needs no note."""
    own = is_author(change_set, by)
    by.require(Right.EDIT if own else Right.APPROVE)
    if not own and not note:
        raise Refusal(_("Say why, so that the author can put it right."))
    _decide(change_set, by, note)
    change_set.state = State.WITHDRAWN if own else State.REJECTED
    change_set.save()
    change_set.changes.filter(state=State.PENDING).update(state=change_set.state)
    by.log(Deed.WITHDREW if own else Deed.REJECTED, change_set)


def _decide(change_set: ChangeSet, by: Actor, note: str) -> None:
    lock_knowledge(by.merchant)
    change_set.refresh_from_db()
    if not change_set.is_pending:
        raise Conflict(_("This change no longer waits: %s.") % change_set.get_state_display())
    change_set.decided_by, change_set.decided_at, change_set.note = by.name, timezone.now(), note
