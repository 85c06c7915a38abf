from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analytics.metrics.rates import Period, figures
from knowledge.tenants.actors import Right
from knowledge.tenants.scope import inside
from knowledge.tenants.shops import find_shop
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import Identifier


class Dates(serializers.Serializer):
    def get_fields(self) -> dict[str, Any]:
        # `from` cannot be an attribute's name.
        dates = {name: serializers.DateField(default=None, allow_null=True) for name in ("from", "to")}
        return dates | super().get_fields()


class MetricsQuery(Dates):
    shop = Identifier()


class Rate(serializers.Serializer):
    numerator = serializers.IntegerField()
    denominator = serializers.IntegerField()
    rate = serializers.FloatField(allow_null=True)


class Figures(Dates):
    hit = Rate()
    useful = Rate()
    fallback = Rate()
    stale = Rate()
    resolution = Rate()
    unclarified = Rate()
    voted = Rate()
    confirmed = Rate()
    retrieval = Rate(help_text="Lookups by other bots that found an article; in no other rate.")
    fallback_causes = serializers.DictField(child=serializers.IntegerField())
    safety_cases = serializers.IntegerField()
    first_reply_seconds = serializers.IntegerField(allow_null=True, help_text="The mean wait for a person.")


class Metrics(MerchantView):
    right = Right.VIEW

    @extend_schema(parameters=[MetricsQuery], responses={200: Figures, **ERRORS})
    def get(self, request: Request) -> Response:
        """The rates over some business dates: by default the last seven, today included."""
        merchant, query = self.actor.merchant, self.read(MetricsQuery, request.query_params)
        with inside(merchant):
            shop = find_shop(merchant, query["shop"], even_closed=True) if query["shop"] else None
            period = Period.of(merchant, query["from"], query["to"], shop)
            return Response(Figures(figures(period) | {"from": period.first, "to": period.last}).data)


urlpatterns = [path("metrics", Metrics.as_view(), name="metrics")]
