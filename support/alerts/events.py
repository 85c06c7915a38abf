"""Writes an event and its deliveries in the transaction that caused them, so that none is lost."""

from collections.abc import Iterable

from django.conf import settings
from django.db.models import Q
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from knowledge.jobs import queue_after_commit
from knowledge.tenants.locks import advisory_lock
from knowledge.text.privacy import mask
from support.models import AlertChannel, Delivery, Event, EventType, Service, Ticket

FOR_PEOPLE = (EventType.OPENED, EventType.RAISED, EventType.ESCALATED)
QUOTED = 120
# Full-width forms read the same, and are no mention, tag or link.
_DEFUSED = str.maketrans({"@": "＠", "<": "＜", ">": "＞", "/": "／", "\n": " "})


def announce(kind: EventType, ticket: Ticket, text: str = "") -> None:
    """Record an event of a ticket, and queue it for the channels that should hear of it."""
    conversation = ticket.conversation
    # Without the lock, a poller could pass an id that is not visible yet.
    advisory_lock("events", ticket.merchant_id)
    data = ticket.handoff | {
        "shop": conversation.shop.code,
        "channel": conversation.channel,
        "conversation_id": conversation.reference,
        "customer_id": conversation.customer,
        "ending": ticket.ending or None,
        "text": text if kind == EventType.REPLIED else mask(text)[:QUOTED],
    }
    event = Event.objects.create(kind=kind, ticket=ticket, data=data)
    if conversation.is_test:
        return
    channels = AlertChannel.objects.all()
    if kind not in FOR_PEOPLE:
        channels = channels.filter(service=Service.WEBHOOK)
    channels = channels.filter(Q(shop=None) | Q(shop=conversation.shop_id))
    queue(channels, _for_people(kind, ticket, mask(text)[:QUOTED]), event)


def queue(channels: Iterable[AlertChannel], text: str, event: Event | None = None) -> None:
    for channel in channels:
        Delivery.objects.create(channel=channel, event=event, text=text)
        queue_after_commit("support.tasks.deliver", channel.merchant_id, channel.pk)


def desk_address(route: str, *arguments: int) -> str:
    return settings.LINK_URL + reverse(route, args=arguments)


def defuse(text: str) -> str:
    """Return the text on one line, in a form that a group chat cannot take for a mention, tag or link."""
    return text.translate(_DEFUSED)


def _for_people(kind: EventType, ticket: Ticket, quote: str) -> str:
    if kind not in FOR_PEOPLE:
        return kind.value
    with translation.override(settings.LANGUAGE_CODE):
        if kind == EventType.ESCALATED:
            lead = _("Still nobody has taken this case")
        else:
            lead = _("A customer needs a person")
        label = f"{ticket.get_priority_display()}·{ticket.get_reason_display()}"
        head = f"【{label}】{defuse(ticket.conversation.shop.name)}：{lead}"
        link = desk_address("admin:ticket", ticket.pk)
        return "\n".join([head, _("The customer said: %s") % defuse(quote), link])
