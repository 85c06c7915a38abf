"""OpenAI-compatible chat, which WeChat bots and most chat front ends speak."""

import json
import re
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge.tenants.actors import Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.scope import merchant_scope
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import IdentifierField, StrictBooleanField
from support import smalltalk
from support.api.serializers import AnswerRequestSerializer
from support.bot import phrases
from support.bot.messages import Message, receive
from support.desk.transcript import replies_in
from support.models import Conversation, StaffMessage, Turn

MODEL = "shopkb"


class ChatRequestSerializer(serializers.Serializer):
    messages = serializers.ListField(child=serializers.DictField(), min_length=1)
    stream = StrictBooleanField(default=False, allow_null=True)
    user = IdentifierField()
    shop = IdentifierField()


def _text_of(message: dict[str, Any]) -> str:
    content = message.get("content")
    if isinstance(content, list):
        parts = [part.get("text") for part in content if isinstance(part, dict)]
    else:
        parts = [content]
    return "\n".join(part for part in parts if isinstance(part, str))


def _question(messages: list[dict[str, Any]], *, remembered: bool) -> str:
    """Return the last user message, or the option that it picks by number from the message before it."""
    asked = [position for position, message in enumerate(messages) if message.get("role") == "user"]
    if not asked:
        raise UserError(_("Send at least one message with the role `user`."))
    last = asked[-1]
    text = _text_of(messages[last])
    # With no `user` there is no conversation to remember the options, but the client sends them back.
    if not remembered and last > 0 and (number := smalltalk.picked_number(smalltalk.letters_of(text))):
        option = re.search(rf"^{number}\. (.+)$", _text_of(messages[last - 1]), re.MULTILINE)
        return option[1] if option else text
    return text


def _unseen_replies(turn: Turn) -> list[StaffMessage]:
    """Return what staff wrote to the customer between the previous turn and this one."""
    current = turn.conversation
    conversations = Conversation.objects.filter(
        shop_id=current.shop_id, is_test=current.is_test, channel=current.channel, reference=current.reference
    ).exclude(reference="")
    previous = Turn.objects.filter(conversation__in=conversations, pk__lt=turn.pk).last()
    if not previous:
        return []
    return list(replies_in(conversations).filter(at__gt=previous.at, at__lte=turn.at).order_by("pk"))


class CompletionsView(MerchantView):
    permission = Permission.ASK

    @extend_schema(request=ChatRequestSerializer, responses={200: dict, **ERRORS})
    def post(self, request: Request) -> HttpResponse:
        """Answer the last user message. `user` identifies the conversation; other parameters are ignored."""
        asked = self.read(ChatRequestSerializer)
        question = _question(asked["messages"], remembered=bool(asked["user"]))
        text = self.read(AnswerRequestSerializer, {"text": question})["text"]
        answer = receive(
            Message(text, asked["user"], customer_id=asked["user"], shop=asked["shop"]), by=self.actor
        )
        content = self._content(answer)
        head = {
            "id": f"chatcmpl-{answer['turn_id']}",
            "created": int(timezone.now().timestamp()),
            "model": MODEL,
        }
        # Characters, not tokens. Some clients take a count of 0 for an error.
        usage = {
            "prompt_tokens": len(text),
            "completion_tokens": len(content),
            "total_tokens": len(text) + len(content),
        }
        said = {"role": "assistant", "content": content}
        if not asked["stream"]:
            choice = {"index": 0, "message": said, "finish_reason": "stop"}
            return Response(
                head | {"object": "chat.completion", "choices": [choice], "usage": usage, "shopkb": answer}
            )
        head["object"] = "chat.completion.chunk"
        chunks = [
            head | {"choices": [{"index": 0, "delta": said, "finish_reason": None}]},
            head | {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}], "usage": usage},
        ]
        # The reply is whole and validated before any of it leaves, so there is nothing to trickle.
        events = [*map(json.dumps, chunks), "[DONE]"]
        return HttpResponse(
            "".join(f"data: {event}\n\n" for event in events), content_type="text/event-stream"
        )

    def _content(self, answer: dict[str, Any]) -> str:
        """Return the bot's reply, after whatever staff have written since the previous turn."""
        # Clients read only the text and cannot be pushed to, so staff replies ride on the next response.
        with merchant_scope(self.actor.merchant), translation.override(settings.LANGUAGE_CODE):
            turn = Turn.objects.select_related("conversation").get(public_id=answer["turn_id"])
            lines = [_("Our staff: %s") % reply.text for reply in _unseen_replies(turn)]
            return "\n".join(filter(None, [*lines, answer["reply"]])) or phrases.person_will_reply()


class ModelsView(MerchantView):
    permission = Permission.ASK

    @extend_schema(responses={200: dict, **ERRORS})
    def get(self, request: Request) -> Response:
        """The one model, for clients that list them."""
        return Response(
            {"object": "list", "data": [{"id": MODEL, "object": "model", "created": 0, "owned_by": MODEL}]}
        )
