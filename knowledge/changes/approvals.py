"""Deciding on change sets that wait."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.changes.proposals import Edit, plan
from knowledge.changes.publication import apply, lock_knowledge
from knowledge.models import Change, ChangeSet, ChangeSource, State
from knowledge.risk import LOCKED
from knowledge.tenants.actors import ROLE_PERMISSIONS, Actor, Permission
from knowledge.tenants.exceptions import Conflict, UserError
from knowledge.tenants.models import ActivityType, Membership

APPROVING_ROLES = [role for role, rights in ROLE_PERMISSIONS.items() if Permission.APPROVE in rights]


def is_author(change_set: ChangeSet, actor: Actor) -> bool:
    return actor.user is not None and change_set.author_id == actor.user.pk


def needs_head_office(change_set: ChangeSet) -> bool:
    return change_set.changes.filter(risks__contains=[[LOCKED]]).exists()


def may_approve(change_set: ChangeSet, actor: Actor) -> bool:
    """Another manager or owner; the author only where there is nobody else."""
    is_locked = needs_head_office(change_set)
    if not actor.can(Permission.APPROVE | Permission.HEAD_OFFICE if is_locked else Permission.APPROVE):
        return False
    of_shop = Q(shop_ids__contains=[change_set.shop_id]) if change_set.shop_id and not is_locked else Q()
    others = Membership.objects.filter(
        Q(shop_ids=[]) | of_shop, merchant=actor.merchant, role__in=APPROVING_ROLES, user__is_active=True
    )
    return not is_author(change_set, actor) or not others.exclude(user=actor.user).exists()


@transaction.atomic
def approve(change_set: ChangeSet, *, by: Actor, note: str = "", only: Collection[int] | None = None) -> None:
    """With `only`, the other changes are rejected. What is approved applies together or not at all."""
    is_plan = change_set.door == ChangeSource.ASSISTANT
    by.require(Permission.EDIT if is_plan else Permission.APPROVE)
    _decide(change_set, by, note)
    changes = change_set.changes.all()
    # An import's rows stand alone, so it goes on without those overtaken; a plan's belong together.
    chosen = list(
        changes.filter(pk__in=only)
        if only is not None
        else changes
        if is_plan
        else changes.filter(state=State.PENDING)
    )
    if not chosen:
        raise UserError(_("Tick at least one change."))
    if overtaken := [change for change in chosen if change.state != State.PENDING]:
        raise Conflict(_("“%s” was changed meanwhile, so nothing was applied.") % overtaken[0].proposed())
    if is_plan:
        # The rules may have tightened since it was made.
        edits = [Edit(c.model, c.after, c.target_id, c.base_version) for c in chosen]
        for change, judged in zip(chosen, plan(edits, by=by), strict=True):
            change.risks = judged.risks if judged else []
        Change.objects.bulk_update(chosen, ["risks"])
    is_risky = not is_plan or any(change.risks for change in chosen)
    if is_risky and not may_approve(change_set, by):
        raise PermissionDenied(
            _("Head office decides on this.")
            if needs_head_office(change_set) and not by.can(Permission.HEAD_OFFICE)
            else _("Another manager or the owner must approve your change.")
        )
    change_set.self_confirmed = is_author(change_set, by)
    changes.filter(state=State.PENDING).exclude(pk__in=[change.pk for change in chosen]).update(
        state=State.REJECTED
    )
    apply(change_set, chosen, by.merchant, approved_by=by.name)
    by.log(ActivityType.CONFIRMED if change_set.self_confirmed else ActivityType.APPROVED, change_set)


@transaction.atomic
def reject(change_set: ChangeSet, *, by: Actor, note: str = "") -> None:
    """The author's own rejection is a withdrawal, and needs no note."""
    own = is_author(change_set, by)
    by.require(Permission.EDIT if own else Permission.APPROVE)
    if not own and not note:
        raise UserError(_("Say why, so that the author can put it right."))
    _decide(change_set, by, note)
    change_set.state = State.WITHDRAWN if own else State.REJECTED
    change_set.save()
    change_set.changes.filter(state=State.PENDING).update(state=change_set.state)
    by.log(ActivityType.WITHDREW if own else ActivityType.REJECTED, change_set)


def _decide(change_set: ChangeSet, by: Actor, note: str) -> None:
    lock_knowledge(by.merchant)
    change_set.refresh_from_db()
    if not change_set.is_pending:
        raise Conflict(_("This change no longer waits: %s.") % change_set.get_state_display())
    change_set.decided_by, change_set.decided_at, change_set.note = by.name, timezone.now(), note
