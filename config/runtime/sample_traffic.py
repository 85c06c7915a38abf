"""Four weeks of made-up customers for the demo, sent through the real answer path and marked as samples."""

import random
from datetime import datetime, timedelta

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

DAYS, CONVERSATIONS_A_DAY = 28, 11
UNCOVERED = ["parking", "dine-in", "membership", "hiring"]
DISLIKED = "delivery-time"


def generate(merchant: Merchant, days: int) -> None:
    chance, operator = random.Random(1), Actor.operator(merchant)
    with merchant_scope(merchant):
        codes = [shop.code for shop in open_shops()]
        covered = [
            topic
            for linked in Article.objects.order_by("pk").values_list("topics", flat=True)
            for topic in linked or []
        ]
    everyday = [t for t in covered if not topics()[t].risk and topics()[t].category != "订单与售后"]
    pool = (
        everyday
        + ["hours", "delivery-fee", "signature", DISLIKED] * 4
        + UNCOVERED * 2
        + ["missing-item", "feeling-unwell"]
    )
    for days_ago in range(days, 0, -1):
        opening = merchant.clock.start_of(merchant.clock.today() - timedelta(days=days_ago)) + timedelta(
            hours=12
        )
        for number in range(CONVERSATIONS_A_DAY):
            topic, at = chance.choice(pool), opening + timedelta(minutes=40 * number)
            text = chance.choice(topics()[topic].phrasings)
            response = receive(
                Message(
                    text,
                    f"{days_ago}-{number}",
                    shop=codes[number % len(codes)],
                    channel=Channel.SAMPLE,
                    at=at,
                ),
                by=operator,
            )
            with merchant_scope(merchant):
                if response["handoff"]:
                    _handle(
                        response["handoff"]["ticket_id"],
                        at,
                        timedelta(minutes=chance.randint(2, 9)),
                        operator,
                    )
                elif response["action"] == "answer" and chance.random() < 0.5:
                    vote(
                        response["turn_id"],
                        chance.random() < (0.4 if topic == DISLIKED else 0.95),
                        by=operator,
                    )


def _handle(ticket_id: int, at: datetime, wait: timedelta, operator: Actor) -> None:
    ticket = Ticket.objects.get(pk=ticket_id)
    tickets.write(ticket, "您好，我是店长，马上为您处理。", by=operator)
    tickets.close_ticket(ticket, Ending.SOLVED, "示例数据", by=operator)
    # The desk stamps the present.
    Ticket.objects.filter(pk=ticket_id).update(
        opened_at=at, first_reply_at=at + wait, closed_at=at + 2 * wait
    )
    StaffMessage.objects.filter(ticket=ticket).update(at=at + wait)
    Conversation.objects.filter(pk=ticket.conversation_id).update(ends_at=F("started_at") + 2 * wait)
