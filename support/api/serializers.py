"""The JSON of the bot's routes."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from knowledge.search import MAX_RESULTS
from knowledge.web.fields import Identifier, Text, Truth, WholeNumber
from support.models import Action, Reason

MAX_MESSAGE = 4000
REASONS = Reason.values


class AnswerRequest(serializers.Serializer):
    text = Text(
        max_length=MAX_MESSAGE, default="", allow_blank=True, help_text="Required unless `choice` is given."
    )
    conversation_id = Identifier()
    message_id = Identifier()
    customer_id = Identifier()
    shop = Identifier()
    choice = WholeNumber(0, default=None, allow_null=True, help_text="An option's id, or 0 for none of them.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs["text"] and attrs["choice"] is None:
            raise serializers.ValidationError(
                {"text": _("Send the customer's message; it may not be empty.")}
            )
        return attrs


class Option(serializers.Serializer):
    id = serializers.IntegerField()
    key = serializers.CharField()
    title = serializers.CharField()


class Citation(Option):
    version = serializers.IntegerField()


class Handoff(serializers.Serializer):
    ticket_id = serializers.IntegerField()
    reason = serializers.ChoiceField(REASONS)
    priority = serializers.ChoiceField(["urgent", "high", "normal"])


class AnswerResponse(serializers.Serializer):
    turn_id = serializers.UUIDField()
    action = serializers.ChoiceField(Action.values)
    reply = serializers.CharField(allow_blank=True)
    confidence = serializers.FloatField()
    citations = Citation(many=True)
    cited_article_ids = serializers.ListField(child=serializers.IntegerField())
    options = Option(many=True)
    handoff = Handoff(allow_null=True)
    intent = serializers.CharField(allow_null=True, help_text="One of the merchant's categories.")
    degraded = serializers.ListField(child=serializers.CharField())


class SearchRequest(serializers.Serializer):
    query = Text(max_length=MAX_MESSAGE)
    top_k = WholeNumber(max_value=MAX_RESULTS, default=5)
    shop = Identifier()
    explain = Truth(default=False)


class SearchResult(Citation):
    content = serializers.CharField()
    confidence = serializers.FloatField()
    explain = serializers.DictField(required=False)


class SearchResponse(serializers.Serializer):
    answerable = serializers.BooleanField()
    risk = serializers.ChoiceField(REASONS, allow_null=True)
    results = SearchResult(many=True)
    degraded = serializers.ListField(child=serializers.CharField())
    explain = serializers.CharField(
        required=False, help_text="Why the bot would answer, ask back or decline."
    )


class Vote(serializers.Serializer):
    useful = Truth(allow_null=True)
    reason = Text(max_length=500, default="", allow_blank=True, allow_null=True)
