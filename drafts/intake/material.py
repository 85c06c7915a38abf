"""The content of a draft before it is saved, and the checks that the API, commands and files share."""

from dataclasses import dataclass, field

from rest_framework import serializers

from drafts.models import TYPES
from knowledge.articles.serializers import MAX_PHRASING
from knowledge.web.fields import TextField

MAX_CONTENT = 20_000
MAX_SOURCE = 500


@dataclass(frozen=True)
class Material:
    title: str
    content: str
    type: str = ""
    source: str = ""
    kind: str = ""
    one_offs: list[str] = field(default_factory=list)
    model_help: str = ""
    shop_id: int | None = None
    document_id: int | None = None
    passage_number: int | None = None
    conversation_id: int | None = None


class MaterialFieldsSerializer(serializers.Serializer):
    title = TextField(max_length=MAX_PHRASING)
    content = TextField(max_length=MAX_CONTENT)
    type = TextField(
        max_length=50, default="", allow_blank=True, allow_null=True, help_text=f"Such as {', '.join(TYPES)}."
    )
    source = TextField(max_length=MAX_SOURCE, default="", allow_blank=True, allow_null=True)  # type: ignore[assignment]

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        return attrs | {name: " ".join((attrs[name] or "").split()) for name in ("title", "type", "source")}
