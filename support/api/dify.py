"""Serves Dify's external knowledge API, with its metadata filters and its error codes."""

import operator
from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge.search import MAX_RESULTS
from knowledge.tenants.actors import Permission
from knowledge.tenants.shops import UnknownShop
from knowledge.web.api import MerchantView
from knowledge.web.fields import IdentifierField, TextField, WholeNumberField
from support.bot.lookups import Metadata, look_up
from support.bot.messages import MAX_MESSAGE

# The HTTP status and the error code that Dify expects. Any other error has its status as its code.
DIFY_ERRORS: dict[type[Exception], tuple[int, int]] = {
    exceptions.NotAuthenticated: (403, 1001),
    exceptions.AuthenticationFailed: (403, 1002),
    UnknownShop: (404, 2001),
}


def _moment(value: Any) -> float:
    """Return an ISO date or a number as a Unix timestamp. A date with no zone is in UTC."""
    if isinstance(value, str) and not value.isdecimal():
        parsed = datetime.fromisoformat(value)
        return (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp()
    return float(value)


def _items(value: Any) -> set[str]:
    items = value if isinstance(value, list) else str(value).split(",")
    return {str(item).strip() for item in items}


Test = Callable[[Any, Any], bool]


def _as(convert: Callable[[Any], Any], compare: Test) -> Test:
    """Return a test that converts both sides before it compares them."""
    return lambda actual, given: compare(convert(actual), convert(given))


TESTS: dict[str, Test] = {
    "contains": lambda actual, given: str(given) in (actual if isinstance(actual, list) else str(actual)),
    "start with": _as(str, str.startswith),
    "end with": _as(str, str.endswith),
    "is": _as(str, operator.eq),
    "in": lambda actual, given: bool(_items(actual) & _items(given)),
    "empty": lambda actual, given: not actual,
    "=": _as(float, operator.eq),
    ">": _as(float, operator.gt),
    "<": _as(float, operator.lt),
    "≥": _as(float, operator.ge),
    "≤": _as(float, operator.le),
    "before": _as(_moment, operator.lt),
    "after": _as(_moment, operator.gt),
}
OPPOSITES = {"not contains": "contains", "is not": "is", "not in": "in", "not empty": "empty", "≠": "="}


class ConditionSerializer(serializers.Serializer):
    name = serializers.JSONField()  # Older versions of Dify send a list.
    comparison_operator = serializers.ChoiceField([*TESTS, *OPPOSITES])
    value = serializers.JSONField(default=None, allow_null=True)


class ConditionsSerializer(serializers.Serializer):
    logical_operator = serializers.ChoiceField(["and", "or"], default="and", allow_null=True)
    conditions = serializers.ListField(
        child=ConditionSerializer(), default=list, allow_null=True, max_length=50
    )


class SettingSerializer(serializers.Serializer):
    top_k = WholeNumberField(default=3)
    score_threshold = serializers.FloatField(default=0, allow_null=True)


class DifyRequestSerializer(serializers.Serializer):
    knowledge_id = IdentifierField()
    query = TextField(max_length=MAX_MESSAGE)
    retrieval_setting = SettingSerializer(default={"top_k": 3, "score_threshold": 0})
    metadata_condition = ConditionsSerializer(default=None, allow_null=True)


class DifyResponseSerializer(serializers.Serializer):
    records = serializers.ListField(child=serializers.DictField())


def _holds(condition: dict[str, Any], metadata: Metadata) -> bool:
    """Return whether the metadata meets a condition. Values that cannot be compared meet none."""
    name = condition["name"]
    names = name if isinstance(name, list) else [name]
    values = [metadata.get(str(one), "") for one in names]
    comparison = condition["comparison_operator"]
    test = TESTS[OPPOSITES.get(comparison, comparison)]
    try:
        found = any(test(value, condition["value"]) for value in values)
    except (TypeError, ValueError, OverflowError):
        return False
    return found != (comparison in OPPOSITES)


class DifyErrorSerializer(serializers.Serializer):
    error_code = serializers.IntegerField()
    error_msg = serializers.CharField()


class RetrievalView(MerchantView):
    permission = Permission.ASK

    @extend_schema(
        request=DifyRequestSerializer, responses={200: DifyResponseSerializer, "4XX": DifyErrorSerializer}
    )
    def post(self, request: Request) -> Response:
        """Dify's external knowledge API. `knowledge_id` is the merchant's slug or a shop's code."""
        if not request.body:  # Dify's check when the endpoint is saved.
            return Response({"records": []})
        asked = self.read(DifyRequestSerializer)
        setting = asked["retrieval_setting"]
        filters = asked["metadata_condition"] or {}
        conditions = filters.get("conditions") or []
        join = any if filters.get("logical_operator") == "or" else all
        shop_code = "" if asked["knowledge_id"] == self.actor.merchant.slug else asked["knowledge_id"]
        records = look_up(
            asked["query"],
            shop_code,
            min(setting["top_k"], MAX_RESULTS),
            setting["score_threshold"] or 0,
            lambda metadata: not conditions or join(_holds(condition, metadata) for condition in conditions),
            by=self.actor,
        )
        return Response({"records": [asdict(record) for record in records]})

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        status, code = DIFY_ERRORS.get(type(exc), (response.status_code, response.status_code))
        response.status_code = status
        response.data = {"error_code": code, "error_msg": response.data["error"]["message"]}
        return response
