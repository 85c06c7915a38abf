"""A conversation in order: the customer's turns and what staff wrote between them."""

from django.db.models import QuerySet

from support.models import Conversation, StaffMessage, Turn

LONGEST = 200


def replies_in(conversations: QuerySet[Conversation]) -> QuerySet[StaffMessage]:
    return StaffMessage.objects.filter(ticket__conversation__in=conversations, is_note=False)


def transcript(conversations: QuerySet[Conversation], *, with_notes: bool) -> list[Turn | StaffMessage]:
    """Return the latest turns and staff messages of the conversations, oldest first."""
    turns = Turn.objects.filter(conversation__in=conversations).select_related("feedback")
    if with_notes:
        staff = StaffMessage.objects.filter(ticket__conversation__in=conversations)
    else:
        staff = replies_in(conversations)
    items: list[Turn | StaffMessage] = [*turns.order_by("-pk")[:LONGEST], *staff.order_by("-pk")[:LONGEST]]
    return sorted(items, key=lambda item: (item.at, item.pk))
