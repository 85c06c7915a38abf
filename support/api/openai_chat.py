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
from support.models import Conversation, Turn

MODEL = "shopkb"


class ChatRequestSerializer(serializers.Serializer):
    messages = serializers.ListField(child=serializers.DictField(), min_length=1)
    stream = StrictBooleanField(default=False, allow_null=True)
    user = IdentifierField()
    shop = IdentifierField()


def _text_of(message: dict[str, Any]) -> str:
    content = message.get("content")
    parts = (
        [part.get("text") for part in content if isinstance(part, dict)]
        if isinstance(content, list)
        else [content]
    )
    return "\n".join(part for part in parts if isinstance(part, str))


def _question(messages: list[dict[str, Any]], *, remembered: bool) -> str:
    asked = [position for position, message in enumerate(messages) if message.get("role") == "user"]
    if not asked:
        raise UserError(_("Send at least one message with the role `user`."))
    text = _text_of(messages[asked[-1]])
    # With no `user` there is no conversation to remember the options, but the client sends them back.
    if not remembered and asked[-1] and (number := smalltalk.picked_number(text)):
        option = re.search(rf"^{number}\. (.+)$", _text_of(messages[asked[-1] - 1]), re.MULTILINE)
        return option[1] if option else text
    return text


class CompletionsView(MerchantView):
    permission = Permission.ASK

    @extend_schema(request=ChatRequestSerializer, responses={200: dict, **ERRORS})
    def post(self, request: Request) -> HttpResponse:
        """Answer the last user message. `user` identifies the conversation; other parameters are ignored."""
        asked = self.read(ChatRequestSerializer)
        text = self.read(
            AnswerRequestSerializer, {"text": _question(asked["messages"], remembered=bool(asked["user"]))}
        )["text"]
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
        """Such clients read only the text and cannot be pushed to, so staff replies ride on the next response."""
        with merchant_scope(self.actor.merchant), translation.override(settings.LANGUAGE_CODE):
            turn = Turn.objects.select_related("conversation").get(public_id=answer["turn_id"])
            same = {
                name: getattr(turn.conversation, name)
                for name in ("shop_id", "is_test", "channel", "reference")
            }
            conversations = Conversation.objects.filter(**same).exclude(reference="")
            previous = Turn.objects.filter(conversation__in=conversations, pk__lt=turn.pk).last()
            unseen = (
                replies_in(conversations).filter(at__gt=previous.at, at__lte=turn.at).order_by("pk")
                if previous
                else []
            )
            lines = [_("Our staff: %s") % reply.text for reply in unseen]
            return "\n".join(filter(None, [*lines, answer["reply"]])) or phrases.person_will_reply()


class ModelsView(MerchantView):
    permission = Permission.ASK

    @extend_schema(responses={200: dict, **ERRORS})
    def get(self, request: Request) -> Response:
        """The one model, for clients that list them."""
        return Response(
            {"object": "list", "data": [{"id": MODEL, "object": "model", "created": 0, "owned_by": MODEL}]}
        )
