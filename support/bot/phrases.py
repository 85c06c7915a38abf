"""What the bot says in its own words. None of it diagnoses, admits fault or promises money."""

from collections.abc import Sequence
from datetime import datetime

from django.utils.translation import gettext as _

from support.bot import staff_hours
from support.models import SAFETY_REASONS, Reason

PHONE_FACT, STAFF_HOURS_FACT = "联系电话", "人工客服时间"


def handoff(reason: Reason, facts: dict[str, str], advice: str = "") -> str:
    """`advice` is the merchant's own safety article, where one matches."""
    lines = {
        Reason.ORDER: _("I have passed this to our staff, who will check your order."),
        Reason.EMERGENCY: _(
            "Call 120 now, or go to the nearest emergency room. Do not wait for our reply. Our staff have been told."
        ),
        Reason.FOOD_SAFETY: _(
            "This concerns health, so I have passed it to our staff. Please do not eat or drink it until they reply. If anyone feels unwell, see a doctor promptly; if it is serious, call 120."
        ),
        Reason.REGULATOR: _(
            "We take this seriously, and I have passed it to the person in charge. Please leave your order number and what happened."
        ),
        Reason.COMPENSATION: _(
            "I cannot decide this, so I have passed it to the person in charge. Please leave your order number and what happened."
        ),
    }
    reply = [
        lines.get(reason) or _("I have asked our staff to take over. Please leave your question here."),
        advice,
    ]
    phone = facts.get(PHONE_FACT)
    if phone and reason in SAFETY_REASONS and phone not in advice:
        reply.append(_("You can also call the shop: %s.") % phone)
    return "\n".join(filter(None, reply))


def clarify(titles: Sequence[str]) -> str:
    listed = [f"{number}. {title}" for number, title in enumerate(titles, 1)]
    return "\n".join([_("Is this what you mean?"), *listed, _("Reply with the number, or with “none”.")])


def fallback(*, again: bool) -> str:
    if again:
        return _("Sorry, I cannot answer this one either. Shall I get a person for you? Reply “yes” if so.")
    return _("Sorry, I do not know that yet, and I would rather not guess. You could try other words.")


def unanswered_part(question: str) -> str:
    return _("As for “%s”, I am not sure. Please ask it by itself, or ask for a person.") % question[:30]


def smalltalk(kind: str) -> str:
    return {
        "greeting": _("Hello! What would you like to know?"),
        "thanks": _("You are welcome. Enjoy your meal!"),
        "closing": _("All right. Ask me any time."),
    }[kind]


def ask_order_number() -> str:
    return _("Please send your order number, so that our staff can look into it.")


def order_number_noted(number: str) -> str:
    return _("Got it: order %s. Our staff will check it and reply to you.") % number


def when_staff_return(facts: dict[str, str], now: datetime) -> str:
    """Nothing while someone is there."""
    hours = facts.get(STAFF_HOURS_FACT, "")
    shifts = staff_hours.shifts(hours)
    if not shifts:
        return _("Our staff are there: %s.") % hours if hours else ""
    back = staff_hours.next_start(shifts, now.time())
    return (
        _("Nobody is on duty just now. Someone is back at %s and will reply then.") % f"{back:%H:%M}"
        if back
        else ""
    )


def person_will_reply() -> str:
    return _("Our staff will reply to you. Please wait a moment.")


def other_details() -> str:
    return _(
        "That is fine. Leave the time of the order or your phone number here, and our staff will find it."
    )
