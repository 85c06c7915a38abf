"""Hand-offs. A conversation has one open ticket at most, and does not end while it has one."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.tenants.actors import Actor, Right
from knowledge.tenants.refusals import Conflict, Refusal
from support.models import IDLE, RISK_REASONS, Conversation, Ending, Priority, Reason, Ticket

MAX_TRIGGERS = 20


def priority_of(reason: Reason) -> Priority:
    if reason == Reason.EMERGENCY:
        return Priority.URGENT
    return Priority.HIGH if reason in RISK_REASONS else Priority.NORMAL


def raise_ticket(conversation: Conversation, reason: Reason, trigger: str) -> Ticket:
    """Open a ticket, or raise the open one to a graver reason. The caller has locked the conversation."""
    ticket = conversation.tickets.filter(closed_at=None).first() or Ticket(conversation=conversation)
    if not ticket.reason or Reason.values.index(reason) < Reason.values.index(ticket.reason):
        ticket.reason, ticket.priority = reason, priority_of(reason)
    if trigger and trigger not in ticket.triggers:
        ticket.triggers = [*ticket.triggers, trigger][:MAX_TRIGGERS]
    ticket.save()
    conversation.ends_at = None
    conversation.save(update_fields=["ends_at"])
    return ticket


@transaction.atomic
def close_ticket(ticket: Ticket, ending: Ending, note: str, *, by: Actor) -> None:
    by.require(Right.SERVE)
    conversation = Conversation.objects.select_for_update(no_key=True).get(pk=ticket.conversation_id)
    ticket.refresh_from_db()
    if ticket.closed_at:
        raise Conflict(_("%s has already closed this.") % ticket.closed_by)
    if ticket.is_safety and not note:
        raise Refusal(_("A safety case needs a note on what was done."))
    ticket.closed_at, ticket.closed_by, ticket.ending, ticket.note = timezone.now(), by.name, ending, note
    ticket.save()
    conversation.ends_at = timezone.now() + IDLE
    conversation.save(update_fields=["ends_at"])
