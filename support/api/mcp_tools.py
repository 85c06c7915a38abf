"""What an agent may do over MCP. Each tool is the API's own function, behind the same permission."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rest_framework import serializers

from drafts.api.change_sets import ProposalSerializer, propose_changes
from drafts.api.drafts import NewDraftSerializer, StoredDraftSerializer
from drafts.assistant.workbench import Workbench
from drafts.intake import actions
from drafts.intake.material import Material
from knowledge.api.serializers import StoredArticleSerializer
from knowledge.ask import Asked, ask
from knowledge.ask.serializers import AskRequestSerializer, AskResponseSerializer
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.scope import merchant_scope
from knowledge.web.fields import TextField
from support.api.bot import search_articles
from support.api.serializers import SearchRequestSerializer

_JSON_TYPES = {
    serializers.BooleanField: "boolean",
    serializers.IntegerField: "integer",
    serializers.ListField: "array",
    serializers.DictField: "object",
}


@dataclass(frozen=True)
class Tool:
    permission: Permission
    arguments: type[serializers.Serializer]
    run: Callable[..., dict[str, Any]]
    description: str

    def listing(self, name: str) -> dict[str, Any]:
        hints = {
            "readOnlyHint": self.permission != Permission.EDIT,
            "destructiveHint": False,
            "openWorldHint": False,
        }
        return {
            "name": name,
            "description": self.description,
            "inputSchema": _schema(self.arguments()),
            "annotations": hints,
        }


def _schema(field: serializers.Field) -> dict[str, Any]:
    """Return a field's JSON Schema. It has no references, because many agents cannot follow them."""
    schema: dict[str, Any] = {"description": str(field.help_text)} if field.help_text else {}
    if isinstance(field, serializers.Serializer):
        properties = {name: _schema(inner) for name, inner in field.fields.items()}
        required = [name for name, inner in field.fields.items() if inner.required]
        return schema | {"type": "object", "properties": properties, "required": required}
    if isinstance(field, serializers.ListField):
        schema["items"] = _schema(field.child)
    if isinstance(field, serializers.ChoiceField):
        schema["enum"] = list(field.choices)
    return schema | {"type": _json_type(field)}


def _json_type(field: serializers.Field) -> str:
    for field_class, name in _JSON_TYPES.items():
        if isinstance(field, field_class):
            return name
    return "string"


class ArticleKeySerializer(serializers.Serializer):
    key = TextField(max_length=200)


def _ask(*, by: Actor, **asked: Any) -> dict[str, Any]:
    return AskResponseSerializer(ask(Asked(**asked), by=by)).data


def _read_article(key: str, *, by: Actor) -> dict[str, Any]:
    with merchant_scope(by.merchant):
        return StoredArticleSerializer(Workbench(by).article(key)).data


def _create_draft(*, by: Actor, force: bool, **fields: Any) -> dict[str, Any]:
    draft = actions.create(Material(**fields), by=by, force=force)
    with merchant_scope(by.merchant):
        return StoredDraftSerializer(draft).data


TOOLS = {
    "search": Tool(
        Permission.ASK,
        SearchRequestSerializer,
        search_articles,
        "Find the shop's approved answers to a customer's question. Use one only if `answerable` is true; "
        "if `risk` is set, send the customer to a person.",
    ),
    "ask": Tool(
        Permission.VIEW,
        AskRequestSerializer,
        _ask,
        "Answer a staff question from articles and internal documents, with sources. Never show it to customers.",
    ),
    "read_article": Tool(
        Permission.VIEW, ArticleKeySerializer, _read_article, "Read an article whole, with its version."
    ),
    "create_draft": Tool(
        Permission.EDIT,
        NewDraftSerializer,
        _create_draft,
        "Hand in new knowledge for review. Returns similar articles and advice.",
    ),
    "propose_changes": Tool(
        Permission.EDIT,
        ProposalSerializer,
        propose_changes,
        "Propose changes to articles and facts, as a request in Chinese or as exact edits. "
        "Nothing changes until a person approves.",
    ),
}
