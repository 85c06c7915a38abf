"""A customer's message: find its conversation, reply, and record the turn exactly once."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

from django.db import connection
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.models import Usage
from knowledge.search import Question
from knowledge.tenants.actors import Actor, Right
from knowledge.tenants.models import Shop, digest
from knowledge.tenants.refusals import Conflict
from knowledge.tenants.scope import inside
from knowledge.tenants.shops import find_shop
from knowledge.text.normalise import bare
from support.actions.tickets import raise_ticket
from support.composing import Composer, Past, Reply, prepare
from support.models import IDLE, Action, Citation, Conversation, Outcome, Priority, Ticket, Turn, ongoing

REMEMBERED_TURNS = 3
FRAGMENTS_WITHIN = timedelta(minutes=3)
# A question again after this long means that the answer did not help; sooner, it is one message in pieces.
REPEAT_FROM, REPEAT_UNTIL = timedelta(seconds=10), timedelta(hours=24)


@dataclass(frozen=True)
class Message:
    text: str
    conversation_id: str = ""
    message_id: str = ""
    customer_id: str = ""
    shop: str = ""
    choice: int | None = None


def receive(message: Message, *, by: Actor) -> dict[str, Any]:
    """Returns the response of POST /api/v1/answer. Call it outside any transaction."""
    by.require(Right.ASK)
    questions = prepare(by.merchant, message.text)
    with inside(by.merchant):
        shop = find_shop(by.merchant, message.shop)
        conversation = _ongoing_conversation(message, shop, by)
        if earlier := _first_delivery(message, conversation):
            return earlier.response
        now = timezone.now()
        recent = list(conversation.turns.order_by("-pk")[:REMEMBERED_TURNS]) if conversation.pk else []
        past = replace(_past(recent, now), keeps_silent=by.merchant.paused)
        reply = Composer(shop, questions).reply(message.text, past, message.choice)

        conversation.customer = conversation.customer or message.customer_id
        if conversation.ends_at:
            conversation.ends_at = now + IDLE
        conversation.save()
        ticket = raise_ticket(conversation, reply.reason, reply.trigger) if reply.reason else None
        turn = _turn(message, conversation, reply, questions[message.text], now)
        if reply.settles_clarification:
            # A clarification and its choice are one question, counted where it ended.
            clarification = _last_exchange(recent)[0]
            turn.question = clarification.question
            Turn.objects.filter(pk=clarification.pk).update(outcome="")
        turn.response = _response(turn, reply, ticket, questions.degraded)
        if turn.subject and (recent or conversation.customer):
            _mark_repeated(turn, now)
        turn.save()
        _cite(turn, reply)
        return turn.response


def _ongoing_conversation(message: Message, shop: Shop, by: Actor) -> Conversation:
    """Locked until the transaction ends; unsaved when it is new."""
    identity = {"shop": shop, "is_test": by.is_test, "reference": message.conversation_id}
    if name := message.conversation_id or message.message_id:
        # There may be no row to lock yet, and a retry must wait for the first delivery.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, %s))", [name, shop.pk])
    now = timezone.now()
    if message.conversation_id:
        # The row lock is what staff at the desk take.
        found = Conversation.objects.select_for_update(no_key=True).filter(ongoing(now), **identity).last()
        if found:
            found.shop = shop
            return found
    return Conversation(**identity, business_date=shop.clock.date_of(now), started_at=now, ends_at=now + IDLE)


def _retry_key(message: Message, conversation: Conversation) -> str:
    scope = conversation.pk if message.conversation_id else f"{conversation.shop_id} {conversation.is_test}"
    return digest(f"{scope}/{message.message_id}") if message.message_id and scope else ""


def _request_digest(message: Message) -> str:
    return digest(f"{message.choice}/{message.text}") if message.message_id else ""


def _first_delivery(message: Message, conversation: Conversation) -> Turn | None:
    key = _retry_key(message, conversation)
    earlier = Turn.objects.exclude(retry_key="").filter(retry_key=key).first() if key else None
    if earlier and earlier.request_digest != _request_digest(message):
        raise Conflict(_("This message_id was already used for another text."))
    return earlier


def _last_exchange(recent: list[Turn]) -> list[Turn]:
    return [turn for turn in recent if turn.action != Action.SMALLTALK]


def _past(recent: list[Turn], now: datetime) -> Past:
    turns = _last_exchange(recent)
    if not turns:
        return Past()
    # Words that have already reached a person are not weighed again.
    fresh = takewhile(lambda turn: not turn.reason and now - turn.at < FRAGMENTS_WITHIN, turns)
    is_open = turns[0].outcome == Outcome.UNCLARIFIED
    asked = [turn for turn in turns if turn.outcome]
    return Past(
        fragments=[turn.text for turn in fresh][::-1],
        question=turns[0].question,
        offered=[option["id"] for option in turns[0].response["options"]] if is_open else [],
        misses=len(list(takewhile(lambda turn: turn.outcome == Outcome.FALLBACK, asked[is_open:])))
        if turns[0].outcome
        else 0,
    )


def _turn(
    message: Message, conversation: Conversation, reply: Reply, question: Question, now: datetime
) -> Turn:
    subject = ""
    if reply.outcome and not reply.follows_up:
        subject = f"article {reply.cited[0].pk}" if reply.cited else digest(bare(question.essence))
    return Turn(
        conversation=conversation,
        at=now,
        text=message.text,
        action=reply.action,
        outcome=reply.outcome or "",
        cause=reply.cause,
        reason=reply.reason or "",
        question=message.text if reply.outcome else "",
        subject=subject,
        intent=reply.intent,
        facts=reply.facts,
        notices=[
            {"id": notice.pk, "version": notice.version, "text": notice.text} for notice in reply.notices
        ],
        retry_key=_retry_key(message, conversation),
        request_digest=_request_digest(message),
    )


def _response(turn: Turn, reply: Reply, ticket: Ticket | None, degraded: list[str]) -> dict[str, Any]:
    handoff = None
    if ticket:
        handoff = {
            "ticket_id": ticket.pk,
            "reason": ticket.reason,
            "priority": Priority(ticket.priority).name.lower(),
        }
    return {
        "turn_id": str(turn.public_id),
        "action": reply.action.value,
        "reply": reply.text,
        "confidence": reply.confidence,
        "citations": [
            {"id": a.pk, "key": a.key, "title": a.title, "version": a.version} for a in reply.cited
        ],
        "cited_article_ids": [article.pk for article in reply.cited],
        "options": [{"id": a.pk, "key": a.key, "title": a.title} for a in reply.options],
        "handoff": handoff,
        "intent": reply.intent.name if reply.intent else None,
        "degraded": degraded,
    }


def _mark_repeated(turn: Turn, now: datetime) -> None:
    conversation = turn.conversation
    same_person = Q(pk=conversation.pk)
    if conversation.customer:
        same_person |= Q(shop=conversation.shop_id, customer=conversation.customer) & ~Q(customer="")
    Conversation.objects.filter(
        same_person,
        is_test=conversation.is_test,
        repeated=False,
        turns__subject=turn.subject,
        turns__at__range=(now - REPEAT_UNTIL, now - REPEAT_FROM),
    ).update(repeated=True)


def _cite(turn: Turn, reply: Reply) -> None:
    if reply.cited:
        Citation.objects.bulk_create(
            Citation(turn=turn, article_id=a.pk, version=a.version) for a in reply.cited
        )
        if not turn.conversation.is_test:
            Usage.objects.filter(article__in=[article.pk for article in reply.cited]).update(
                hits=F("hits") + 1
            )
