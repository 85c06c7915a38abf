"""Serializers for a question and its answer, shared by the API, MCP and the command."""

from rest_framework import serializers

from knowledge.ask import MODES, Asked
from knowledge.web.fields import IdentifierField, StrictBooleanField, TextField, WholeNumberField

MAX_QUERY = 1000
SWITCHES = {
    "graph": "Follow links.",
    "multi_query": "With a language model, also search its rewordings.",
    "hyde": "With a language model, also search its guess at the answer.",
    "rerank": "With a language model, have it order and grade the evidence.",
    "write": "With a language model, have it write the answer.",
}


class AskRequestSerializer(serializers.Serializer):
    query = TextField(max_length=MAX_QUERY)
    mode = serializers.ChoiceField(["auto", *MODES], default=Asked.mode)
    max_rounds = WholeNumberField(max_value=100, default=Asked.max_rounds)
    folder = IdentifierField(help_text="A collection, a folder in one, or a category.")
    shop = IdentifierField()

    def get_fields(self) -> dict[str, serializers.Field]:
        switches = {
            name: StrictBooleanField(default=getattr(Asked, name), help_text=text)
            for name, text in SWITCHES.items()
        }
        return super().get_fields() | switches


class SourceSerializer(serializers.Serializer):
    file_path = serializers.CharField(
        help_text="Within its collection; or else articles/KEY, dishes/ID or facts/NAME."
    )
    location = serializers.CharField()
    snippet = serializers.CharField()
    title = serializers.CharField()
    collection = serializers.CharField()
    url = serializers.CharField(source="address", help_text="The admin's page, with the passage highlighted.")


class AskResponseSerializer(serializers.Serializer):
    answer = serializers.CharField(help_text="[S1] is the first source.")
    sources = SourceSerializer(many=True)
    confidence = serializers.FloatField()
    abstained = serializers.BooleanField()
    mode = serializers.CharField()
    trace = serializers.JSONField()
    nearest = SourceSerializer(
        source="leads",
        many=True,
        required=False,
        help_text="When it abstains: the passages that came closest.",
    )
    model_failure = serializers.CharField(
        required=False, allow_blank=True, help_text="Why a language model that is set up did not help."
    )
