"""The API for reading dishes, and for marking one as sold out."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge.api.serializers import PagingSerializer, page_of
from knowledge.menu import actions
from knowledge.models import Dish, SoldOut
from knowledge.tenants.actors import Permission
from knowledge.tenants.scope import merchant_scope
from knowledge.tenants.shops import find_shop
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import IdentifierField, StrictBooleanField, TextField


class SizeSerializer(serializers.Serializer):
    name = serializers.CharField(allow_blank=True)
    price = serializers.CharField(allow_null=True, help_text="Exact, in yuan. Null is the market price.")


class DishSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    sections = serializers.ListField(child=serializers.CharField())
    aliases = serializers.ListField(child=serializers.CharField())
    sizes = SizeSerializer(many=True)
    unit = serializers.CharField(allow_blank=True)
    options = serializers.ListField(child=serializers.CharField())
    ingredients = serializers.ListField(child=serializers.CharField())
    allergens = serializers.ListField(child=serializers.CharField(), help_text="Empty means not recorded.")
    description = serializers.CharField(allow_blank=True)
    shop = serializers.CharField(
        source="shop.code", allow_null=True, help_text="Set for one shop's own dish."
    )
    sold_out = serializers.BooleanField(help_text="In the named shop, or else in any that the key covers.")
    version = serializers.IntegerField()
    prices_confirmed_at = serializers.DateTimeField(source="checked_at")


class DishFilterSerializer(PagingSerializer):
    name = TextField(
        required=False,
        allow_blank=True,
        help_text="A whole name or alias. If no dish has it, a part of a name.",
    )
    shop = IdentifierField(help_text="Gives this shop's menu, prices and stock.")


class StockSerializer(serializers.Serializer):
    sold_out = StrictBooleanField()
    shop = IdentifierField()


def _on_menu() -> QuerySet[Dish]:
    sold_out = SoldOut.objects.filter(dish=OuterRef("pk"), until__gt=timezone.now())
    return Dish.objects.filter(on_menu=True).select_related("shop").annotate(sold_out=Exists(sold_out))


class DishListView(MerchantView):
    permission = Permission.VIEW

    @extend_schema(
        operation_id="list_dishes",
        parameters=[DishFilterSerializer],
        responses={200: page_of(DishSerializer), **ERRORS},
    )
    def get(self, request: Request) -> Response:
        """List the dishes on the menu, oldest first."""
        query = self.read(DishFilterSerializer, request.query_params)
        actor = self.actor_for(query["shop"])
        with merchant_scope(actor.merchant):
            dishes = _on_menu()
            if name := query.get("name"):
                exact = dishes.filter(Q(name__iexact=name) | Q(aliases__contains=[name]))
                dishes = exact if exact.exists() else dishes.filter(name__icontains=name)
            rows = dishes.filter(pk__gt=query.get("after", 0)).order_by("pk")[: query["limit"] + 1]
            return self.page(actions.dishes_for(actor, rows), DishSerializer, "pk", query["limit"])


class StockView(MerchantView):
    permission = Permission.EDIT

    @extend_schema(request=StockSerializer, responses={200: DishSerializer, **ERRORS})
    def put(self, request: Request, dish_id: int) -> Response:
        """Mark a dish as sold out in one shop, or as back. It needs no approval, and ends with the business day."""
        sent = self.read(StockSerializer)
        with merchant_scope(self.actor.merchant):
            get_object_or_404(Dish, pk=dish_id)
            actor = self.actor.limited_to([find_shop(self.actor.merchant, sent["shop"]).pk])
        with merchant_scope(actor.merchant):
            actions.set_sold_out(get_object_or_404(_on_menu(), pk=dish_id), sent["sold_out"], by=actor)
            [dish] = actions.dishes_for(actor, _on_menu().filter(pk=dish_id))
            return Response(DishSerializer(dish).data)
