"""The JSON of the bot's routes."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from knowledge.search import MAX_RESULTS
from knowledge.web.fields import IdentifierField, StrictBooleanField, TextField, WholeNumberField
from support.bot.messages import MAX_MESSAGE
from support.models import Act, Action, Reason

REASONS = Reason.values


class AnswerRequestSerializer(serializers.Serializer):
    text = TextField(
        max_length=MAX_MESSAGE, default="", allow_blank=True, help_text="Required unless `choice` is given."
    )
    conversation_id = IdentifierField()
    message_id = IdentifierField()
    customer_id = IdentifierField()
    shop = IdentifierField()
    choice = WholeNumberField(
        0, default=None, allow_null=True, help_text="An option's id, or 0 for none of them."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs["text"] and attrs["choice"] is None:
            raise serializers.ValidationError(
                {"text": _("Send the customer's message; it may not be empty.")}
            )
        return attrs


class OptionSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    key = serializers.CharField()
    title = serializers.CharField()


class CitationSerializer(OptionSerializer):
    version = serializers.IntegerField()


class CitedDishSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    version = serializers.IntegerField()


class HandoffSerializer(serializers.Serializer):
    ticket_id = serializers.IntegerField()
    reason = serializers.ChoiceField(REASONS)
    priority = serializers.ChoiceField(["urgent", "high", "normal"])


class AnswerResponseSerializer(serializers.Serializer):
    turn_id = serializers.UUIDField()
    action = serializers.ChoiceField(Action.values)
    act = serializers.ChoiceField(Act.values, required=False, help_text="What the customer is doing.")
    reply = serializers.CharField(allow_blank=True)
    confidence = serializers.FloatField()
    citations = CitationSerializer(many=True)
    cited_article_ids = serializers.ListField(child=serializers.IntegerField())
    dishes = CitedDishSerializer(many=True, required=False, help_text="The dishes that the reply rests on.")
    options = OptionSerializer(many=True)
    handoff = HandoffSerializer(allow_null=True)
    intent = serializers.CharField(allow_null=True, help_text="One of the merchant's categories.")
    degraded = serializers.ListField(child=serializers.CharField())


class SearchRequestSerializer(serializers.Serializer):
    query = TextField(max_length=MAX_MESSAGE)
    top_k = WholeNumberField(max_value=MAX_RESULTS, default=5)
    shop = IdentifierField()
    explain = StrictBooleanField(default=False)


class SearchResultSerializer(CitationSerializer):
    content = serializers.CharField()
    confidence = serializers.FloatField()
    explain = serializers.DictField(required=False)


class SearchResponseSerializer(serializers.Serializer):
    answerable = serializers.BooleanField()
    risk = serializers.ChoiceField(REASONS, allow_null=True)
    results = SearchResultSerializer(many=True)
    degraded = serializers.ListField(child=serializers.CharField())
    explain = serializers.CharField(
        required=False, help_text="Why the bot would answer, ask back or decline."
    )


class VoteSerializer(serializers.Serializer):
    useful = StrictBooleanField(allow_null=True)
    reason = TextField(max_length=500, default="", allow_blank=True, allow_null=True)
