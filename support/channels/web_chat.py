"""The public chat page. A visitor is a random id in a signed cookie, and sees only what that id wrote."""

import re
import secrets
from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from knowledge.ai.validator import CITATION
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Merchant, Shop, digest
from knowledge.tenants.scope import merchant_scope
from knowledge.web.throttling import client_address, seconds_to_wait
from support.bot import phrases
from support.bot.messages import MAX_MESSAGE, Message, receive
from support.bot.votes import vote
from support.desk.transcript import transcript
from support.models import Action, Channel, Conversation, Outcome, StaffMessage, Turn

COOKIE = "shopkb_visitor"
COOKIE_AGE = timedelta(days=180)
COOKIE_BYTES = 16
DIGEST_LENGTH = 32
SHOWN_FOR = timedelta(days=3)
# Many phones share one address, but a script that drops its cookie must still meet a limit.
VISITORS_AN_ADDRESS = 5
POLLS_A_MESSAGE = 4


class ChatMessage(forms.Form):
    text = forms.CharField(max_length=MAX_MESSAGE, required=False)
    message_id = forms.CharField(max_length=100, required=False)
    choice = forms.IntegerField(min_value=0, max_value=2**53, required=False)
    turn = forms.UUIDField(required=False)
    useful = forms.NullBooleanField()
    reason = forms.CharField(max_length=500, required=False)


def _open_shop(slug: str, shop_id: int) -> Shop:
    merchant = get_object_or_404(Merchant, slug=slug)
    with merchant_scope(merchant):
        shop = get_object_or_404(Shop, pk=shop_id, has_chat=True)
    shop.merchant = merchant
    return shop


@never_cache
def page(request: HttpRequest, slug: str, shop_id: int) -> HttpResponse:
    try:
        shop = _open_shop(slug, shop_id)
    except Http404:
        return render(request, "support/chat_closed.html", status=404)
    response = render(
        request,
        "support/chat.html",
        {
            "name": f"{shop.merchant} · {shop}" if shop.merchant.is_chain else shop.name,
            "greeting": phrases.smalltalk("hello"),
        },
    )
    visitor = request.get_signed_cookie(COOKIE, None) or secrets.token_urlsafe(COOKIE_BYTES)
    secure = settings.SESSION_COOKIE_SECURE
    response.set_signed_cookie(
        COOKIE, visitor, max_age=COOKIE_AGE, httponly=True, samesite="Lax", secure=secure
    )
    return response


@never_cache
def messages(request: HttpRequest, slug: str, shop_id: int) -> HttpResponse:
    """Return the visitor's transcript. A POST first sends a message or casts a vote."""
    shop = _open_shop(slug, shop_id)
    cookie = request.get_signed_cookie(COOKIE, None)
    if not cookie:
        return _error(403, _("Please allow cookies, and open this page again."))
    # Staff and integrators see this, never the cookie.
    visitor = digest(f"{shop.pk} {cookie}")[:DIGEST_LENGTH]
    if _is_too_fast(request, shop, visitor):
        return _error(429, _("That was a little fast. Please wait a moment."))
    since = timezone.now() - SHOWN_FOR
    own = Conversation.objects.filter(shop=shop, channel=Channel.CHAT, reference=visitor).exclude(
        ends_at__lt=since
    )
    if request.method == "POST":
        try:
            _hear(ChatMessage(request.POST), shop, visitor, own)
        except UserError as refusal:
            return _error(refusal.status, str(refusal))
    with merchant_scope(shop.merchant):
        return JsonResponse({"items": [_item(item, shop) for item in transcript(own, with_notes=False)]})


def _error(status: int, message: str) -> HttpResponse:
    return JsonResponse({"error": message}, status=status)


def _is_too_fast(request: HttpRequest, shop: Shop, visitor: str) -> bool:
    """Count the request, and return whether its visitor, its address or the shop is over the limit."""
    if request.method == "POST":
        kind = "say"
        visitor_limit = settings.CHAT_VISITOR_LIMIT
    else:
        kind = "poll"
        visitor_limit = POLLS_A_MESSAGE * settings.CHAT_VISITOR_LIMIT
    address = digest(client_address(request))[:DIGEST_LENGTH]
    limits = {visitor: visitor_limit, f"{shop.pk}:{address}": visitor_limit * VISITORS_AN_ADDRESS}
    if kind == "say":
        limits[f"shop:{shop.pk}"] = settings.CHAT_SHOP_LIMIT
    # In this order, so that one refused visitor does not use up the shop's share.
    return any(seconds_to_wait(f"{kind}:{bucket}", limit) for bucket, limit in limits.items())


def _hear(form: ChatMessage, shop: Shop, visitor: str, own: QuerySet[Conversation]) -> None:
    """Record a vote on one of the visitor's own turns, or else pass the message to the bot."""
    actor = Actor.visitor(shop.merchant)
    if not form.is_valid() or not (form.cleaned_data["turn"] or form.cleaned_data["text"]):
        raise UserError(_("Write a message of 1 to 4,000 characters."))
    said = form.cleaned_data
    if said["turn"]:
        with merchant_scope(shop.merchant):
            get_object_or_404(Turn, public_id=said["turn"], conversation__in=own)
            vote(said["turn"], said["useful"], said["reason"], by=actor)
    else:
        message = Message(
            text=said["text"],
            conversation_id=visitor,
            message_id=said["message_id"],
            customer_id=visitor,
            shop=shop.code,
            choice=said["choice"],
            channel=Channel.CHAT,
        )
        receive(message, by=actor)


def _item(item: Turn | StaffMessage, shop: Shop) -> dict[str, Any]:
    if isinstance(item, StaffMessage):
        return {"staff": item.text}
    reply = CITATION.sub("", item.response["reply"])
    if item.action == Action.CLARIFY:
        reply = re.split(r"\n1\. ", reply)[0]  # The options become buttons.
    elif item.action == Action.SILENT and shop.merchant.paused:
        reply = _("Automatic replies are paused. To reach our staff, ask for a person.")
    feedback = getattr(item, "feedback", None)
    return {
        "turn": item.public_id,
        "text": item.text,
        "reply": reply,
        "sources": [citation["title"] for citation in item.response["citations"]],
        "options": item.response["options"] if item.outcome == Outcome.UNCLARIFIED else [],
        "votable": item.outcome == Outcome.ANSWERED,
        "useful": feedback.useful if feedback else None,
        "reason": feedback.reason if feedback else "",
    }
