"""The API for a merchant's shops and their own facts."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge.api.serializers import ChangeStatusSerializer, PagingSerializer, page_of
from knowledge.articles.facts import MAX_VALUE, set_facts
from knowledge.changes import lock_knowledge
from knowledge.models import ChangeSource, Fact
from knowledge.risk import promises_something
from knowledge.tenants.actors import Permission
from knowledge.tenants.exceptions import Conflict
from knowledge.tenants.models import Shop
from knowledge.tenants.scope import merchant_scope
from knowledge.tenants.shops import save_shops
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import TextField, printable


class ShopPatchSerializer(serializers.Serializer):
    name = TextField(max_length=100, required=False)
    region = TextField(max_length=50, required=False, allow_blank=True)
    time_zone = TextField(
        max_length=64, required=False, allow_blank=True, help_text="Empty means head office's."
    )
    cutoff = serializers.TimeField(required=False, allow_null=True, help_text="When its business day starts.")
    facts = serializers.DictField(
        child=TextField(max_length=MAX_VALUE, allow_blank=True),
        required=False,
        help_text="Up to 50 of its own facts, by name. Those left out stay as they are.",
    )

    def validate_name(self, name: str) -> str:
        """A name heads the chat page and has no approval of its own, so a key may not put a claim in it."""
        if promises_something(name):
            raise serializers.ValidationError(_("A shop's name may not promise money or free goods."))
        return name

    def validate_facts(self, facts: dict[str, str]) -> dict[str, str]:
        return {printable(name).strip(): value for name, value in facts.items()}


class NewShopSerializer(ShopPatchSerializer):
    code = TextField(max_length=50, help_text="It cannot change later.")
    name = TextField(max_length=100)


class StoredShopSerializer(serializers.Serializer):
    code = serializers.CharField()
    name = serializers.CharField()
    region = serializers.CharField(allow_blank=True)
    time_zone = serializers.CharField(allow_blank=True)
    # Not a TimeField: in OpenAPI, a "time" has an offset from UTC.
    cutoff = serializers.CharField(allow_null=True, help_text="A time on the shop's clock, such as 05:00:00.")
    closed_at = serializers.DateTimeField(allow_null=True)
    facts = serializers.SerializerMethodField(help_text="Its own facts, without head office's.")

    def get_facts(self, shop: Shop) -> dict[str, str]:
        return dict(Fact.objects.filter(shop=shop).exclude(value="").values_list("name", "value"))


class ShopView(MerchantView):
    permission = Permission.VIEW

    def save(self, shop: Shop, fields: dict[str, Any], status: int) -> Response:
        """Save the shop's own fields at once, and propose its facts."""
        facts = fields.pop("facts", {})
        self.actor.require(Permission.SHOPS if fields else Permission.EDIT)
        lock_knowledge(self.actor.merchant)
        for name, value in fields.items():
            setattr(shop, name, value)
        if fields:
            save_shops([shop], by=self.actor)
        result = set_facts(facts, shop.pk, by=self.actor, door=ChangeSource.API)
        if result.waiting:
            return Response(ChangeStatusSerializer(result.waiting[0]).data, 202)
        return Response(StoredShopSerializer(shop).data, status)


class ShopListView(ShopView):
    @extend_schema(
        operation_id="list_shops",
        parameters=[PagingSerializer],
        responses={200: page_of(StoredShopSerializer), **ERRORS},
    )
    def get(self, request: Request) -> Response:
        """List the shops that the key covers, oldest first."""
        query = self.read(PagingSerializer, request.query_params)
        rows = Shop.objects.filter(pk__gt=query.get("after", 0)).order_by("pk")
        with merchant_scope(self.actor.merchant):
            return self.page(rows, StoredShopSerializer, "pk", query["limit"])

    @extend_schema(
        request=NewShopSerializer,
        responses={201: StoredShopSerializer, 202: ChangeStatusSerializer, **ERRORS},
    )
    def post(self, request: Request) -> Response:
        """Add a shop. With 202 the shop exists, and its high-risk facts wait for approval."""
        self.actor.require(Permission.SHOPS)
        fields = self.read(NewShopSerializer)
        with merchant_scope(self.actor.merchant):
            if Shop.objects.filter(code=fields["code"]).exists():
                raise Conflict(_("“%s” already exists.") % fields["code"])
            return self.save(Shop(), fields, 201)


class ShopDetailView(ShopView):
    @extend_schema(responses={200: StoredShopSerializer, **ERRORS})
    def get(self, request: Request, code: str) -> Response:
        """Read a shop."""
        with merchant_scope(self.actor.merchant):
            return Response(StoredShopSerializer(get_object_or_404(Shop, code=code)).data)

    @extend_schema(
        request=ShopPatchSerializer,
        responses={200: StoredShopSerializer, 202: ChangeStatusSerializer, **ERRORS},
    )
    def patch(self, request: Request, code: str) -> Response:
        """Change some fields. A key that is bound to the shop may change only its facts."""
        with merchant_scope(self.actor.merchant):
            return self.save(get_object_or_404(Shop, code=code), self.read(ShopPatchSerializer), 200)
