"""What the bot remembers of a conversation when the next message comes."""

from dataclasses import replace
from datetime import timedelta
from itertools import takewhile
from typing import NamedTuple

from django.utils import timezone

from knowledge.tenants.models import Merchant
from support.bot.replies import ConversationState
from support.models import Action, Conversation, Outcome, Ticket, Turn

TURNS = 4
FRAGMENTS_WITHIN = timedelta(minutes=3)


class Memory(NamedTuple):
    recent: list[Turn]  # Newest first, without small talk.
    ticket: Ticket | None
    past: ConversationState


def recall(conversation: Conversation, merchant: Merchant) -> Memory:
    past, recent, ticket = ConversationState(), [], None
    if conversation.pk:
        recent = list(conversation.turns.exclude(action=Action.SMALLTALK).order_by("-pk")[:TURNS])
        past = _from_turns(recent) if recent else past
    if conversation.ends_at is None and (ticket := conversation.tickets.filter(closed_at=None).first()):
        past = replace(
            past,
            ticket_reason=ticket.reason,
            is_claimed=bool(ticket.claimed_by_id),
            order_number=ticket.order_number,
        )
    return Memory(recent, ticket, replace(past, is_paused=merchant.paused))


def _from_turns(recent: list[Turn]) -> ConversationState:
    last, now = recent[0], timezone.now()
    is_open = last.outcome == Outcome.UNCLARIFIED
    # Words that have already reached a person are not weighed again.
    fresh = takewhile(lambda turn: not turn.reason and now - turn.at < FRAGMENTS_WITHIN, recent)
    settled = [turn for turn in recent[is_open:] if turn.outcome or turn.action != Action.CLARIFY]
    return ConversationState(
        fragments=[turn.text for turn in fresh][::-1],
        question=last.question,
        offered=[option["id"] for option in last.response["options"]] if is_open else [],
        misses=len(
            list(takewhile(lambda turn: turn.outcome == Outcome.FALLBACK and not turn.reason, settled))
        ),
    )
