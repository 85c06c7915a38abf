"""The API that reports the rates over a period."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analytics.metrics import rollup
from analytics.metrics.rates import Period, figures
from knowledge.tenants.actors import Permission
from knowledge.tenants.scope import merchant_scope
from knowledge.tenants.shops import find_shop
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import IdentifierField


class DatesSerializer(serializers.Serializer):
    def get_fields(self) -> dict[str, Any]:
        # `from` cannot be an attribute's name.
        dates = {name: serializers.DateField(default=None, allow_null=True) for name in ("from", "to")}
        return dates | super().get_fields()


class MetricsQuerySerializer(DatesSerializer):
    shop = IdentifierField()


class RateSerializer(serializers.Serializer):
    numerator = serializers.IntegerField()
    denominator = serializers.IntegerField()
    rate = serializers.FloatField(allow_null=True)


class FiguresSerializer(DatesSerializer):
    hit = RateSerializer()
    useful = RateSerializer()
    fallback = RateSerializer()
    stale = RateSerializer()
    resolution = RateSerializer()
    unclarified = RateSerializer()
    voted = RateSerializer()
    confirmed = RateSerializer()
    retrieval = RateSerializer(help_text="Lookups by other bots that found an article; in no other rate.")
    fallback_causes = serializers.DictField(child=serializers.IntegerField())
    safety_cases = serializers.IntegerField()
    first_reply_seconds = serializers.IntegerField(allow_null=True, help_text="The mean wait for a person.")


class MetricsView(MerchantView):
    permission = Permission.VIEW

    @extend_schema(parameters=[MetricsQuerySerializer], responses={200: FiguresSerializer, **ERRORS})
    def get(self, request: Request) -> Response:
        """The rates over some business dates: by default the last seven, today included."""
        merchant = self.actor.merchant
        query = self.read(MetricsQuerySerializer, request.query_params)
        with merchant_scope(merchant):
            shop = find_shop(merchant, query["shop"], even_closed=True) if query["shop"] else None
            period = Period.of(merchant, query["from"], query["to"], shop)
            rollup.update_counts(merchant)
            return Response(
                FiguresSerializer(figures(period) | {"from": period.first, "to": period.last}).data
            )
