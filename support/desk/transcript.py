"""A conversation in order: the customer's turns and what staff wrote between them."""

from django.db.models import QuerySet

from support.models import Conversation, StaffMessage, Turn

LONGEST = 200


def replies_in(conversations: QuerySet[Conversation]) -> QuerySet[StaffMessage]:
    return StaffMessage.objects.filter(ticket__conversation__in=conversations, is_note=False)


def transcript(conversations: QuerySet[Conversation], *, with_notes: bool) -> list[Turn | StaffMessage]:
    turns = Turn.objects.filter(conversation__in=conversations).select_related("feedback")
    staff = (
        StaffMessage.objects.filter(ticket__conversation__in=conversations)
        if with_notes
        else replies_in(conversations)
    )
    items: list[Turn | StaffMessage] = [*turns.order_by("-pk")[:LONGEST], *staff.order_by("-pk")[:LONGEST]]
    return sorted(items, key=lambda item: (item.at, item.pk))
