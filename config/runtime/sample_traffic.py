"""Four weeks of made-up customers for the demo, sent through the real answer path and marked as samples."""

import random
from datetime import datetime, timedelta
from typing import Any

from django.db.models import F

from knowledge.models import Article
from knowledge.presets.topic_bank import topics
from knowledge.tenants.actors import Actor
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import merchant_scope
from knowledge.tenants.shops import open_shops
from support.bot.messages import Message, receive
from support.bot.votes import vote
from support.desk import tickets
from support.models import Channel, Conversation, Ending, StaffMessage, Ticket

DAYS = 28
CONVERSATIONS_A_DAY = 11
FIRST_CONVERSATION_AFTER = timedelta(hours=12)  # From the start of the day.
CONVERSATION_INTERVAL = timedelta(minutes=40)

DISLIKED = "delivery-time"
POPULAR = ["hours", "delivery-fee", "signature", DISLIKED]
UNCOVERED = ["parking", "dine-in", "membership", "hiring"]
COMPLAINTS = ["missing-item", "feeling-unwell"]

VOTING_SHARE = 0.5
USEFUL_SHARE = 0.95
DISLIKED_USEFUL_SHARE = 0.4


def generate(merchant: Merchant, days: int) -> None:
    """Record conversations, votes and tickets for each of the last `days` days."""
    chance = random.Random(1)
    operator = Actor.operator(merchant)
    with merchant_scope(merchant):
        codes = [shop.code for shop in open_shops()]
        covered = [
            topic
            for linked in Article.objects.order_by("pk").values_list("topics", flat=True)
            for topic in linked or []
        ]
    everyday = [topic for topic in covered if _is_everyday(topic)]
    pool = everyday + POPULAR * 4 + UNCOVERED * 2 + COMPLAINTS  # A repeated topic is asked more often.
    for days_ago in range(days, 0, -1):
        day = merchant.clock.today() - timedelta(days=days_ago)
        opening = merchant.clock.start_of(day) + FIRST_CONVERSATION_AFTER
        for number in range(CONVERSATIONS_A_DAY):
            topic = chance.choice(pool)
            at = opening + number * CONVERSATION_INTERVAL
            message = Message(
                chance.choice(topics()[topic].phrasings),
                f"{days_ago}-{number}",
                shop=codes[number % len(codes)],
                channel=Channel.SAMPLE,
                at=at,
            )
            response = receive(message, by=operator)
            with merchant_scope(merchant):
                _record_reaction(response, topic, at, chance, operator)


def _is_everyday(topic_id: str) -> bool:
    topic = topics()[topic_id]
    return not topic.risk and topic.category != "订单与售后"


def _record_reaction(
    response: dict[str, Any], topic: str, at: datetime, chance: random.Random, operator: Actor
) -> None:
    """Have the staff solve a hand-off, or sometimes have the customer vote on an answer."""
    if response["handoff"]:
        wait = timedelta(minutes=chance.randint(2, 9))
        _solve_ticket(response["handoff"]["ticket_id"], at, wait, operator)
    elif response["action"] == "answer" and chance.random() < VOTING_SHARE:
        useful_share = DISLIKED_USEFUL_SHARE if topic == DISLIKED else USEFUL_SHARE
        vote(response["turn_id"], chance.random() < useful_share, by=operator)


def _solve_ticket(ticket_id: int, at: datetime, wait: timedelta, operator: Actor) -> None:
    ticket = Ticket.objects.get(pk=ticket_id)
    tickets.write(ticket, "您好，我是店长，马上为您处理。", by=operator)
    tickets.close_ticket(ticket, Ending.SOLVED, "示例数据", by=operator)
    # The desk stamps the present time, so move its records back to the conversation's.
    Ticket.objects.filter(pk=ticket_id).update(
        opened_at=at, first_reply_at=at + wait, closed_at=at + 2 * wait
    )
    StaffMessage.objects.filter(ticket=ticket).update(at=at + wait)
    Conversation.objects.filter(pk=ticket.conversation_id).update(ends_at=F("started_at") + 2 * wait)
