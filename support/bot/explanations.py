"""Why the bot said what it said, in a shopkeeper's words."""

from typing import Any

from django.utils.translation import gettext as _

from knowledge.catalog import EXPIRED, Found
from knowledge.presets.topic_bank import topics
from knowledge.search import Result
from support.bot.replies import Reply
from support.models import Reason

PHRASING_QUOTED = 40


def why_replied(reply: Reply) -> str:
    """Return why the bot gave this reply, which may rest on what the customer is doing and on no article."""
    if reply.menu_context and not reply.trigger:
        return _("This is a question about the menu, so the bot answers from your dishes.")
    if reply.outcome or reply.trigger:
        return why(reply.found, reply.reason, reply.trigger)
    return _("The bot takes this for “%s”, and has no answer of yours that fits it.") % reply.act.label


def why(found: Found, reason: Reason | None = None, trigger: str = "") -> str:
    """Say why the bot answers, asks back, declines or hands over."""
    if reason and trigger:
        return _(
            "The customer said “%(words)s”. That counts as “%(reason)s”, which always goes to a person."
        ) % {
            "words": trigger,
            "reason": reason.label,
        }
    if found.withheld:
        if found.cause == EXPIRED:
            return _("“%s” fits, but it has expired, so the bot does not use it.") % found.withheld
        return (
            _("“%s” fits, but a shop detail in it is not filled in, so the bot does not use it.")
            % found.withheld
        )
    if not found.results:
        return _("None of your answers has anything in common with this question.")
    best = found.results[0]
    values = {
        "title": best.article,
        "phrasing": best.phrasing[:PHRASING_QUOTED],
        "percent": round(best.confidence * 100),
    }
    if found.is_verbatim:
        return _("You wrote this very question under “%(title)s”.") % values
    if found.answer:
        return (
            _("It is closest to “%(phrasing)s” under “%(title)s”, and the bot is %(percent)d%% sure.")
            % values
        )
    if found.options:
        return _("“%(title)s” may fit, but the bot is only %(percent)d%% sure, so it asks first.") % values
    return (
        _("Nothing is close enough. The nearest is “%(title)s”, at %(percent)d%%, so the bot does not guess.")
        % values
    )


def channel_names() -> dict[str, str]:
    return {
        "ranker": _("Overall likeness"),
        "keyword": _("Key words"),
        "trigram": _("Spelling"),
        "ilike": _("Same wording"),
        "vector": _("Meaning"),
        "topic": _("Common topic"),
    }


def details(result: Result) -> dict[str, Any]:
    """Return a result's nearest phrasing, its topic, and its rank in each search channel."""
    names = channel_names()
    return {
        "phrasing": result.phrasing,
        "topic": topics()[result.topic].name if result.topic else None,
        "channels": [
            {"channel": name, "label": names[name], "rank": rank} for name, rank in result.ranks.items()
        ],
    }
