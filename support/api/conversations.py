"""For integrators: what happened to tickets, staff replies, closing a conversation and erasing a customer."""

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from drafts.api.drafts import StoredDraftSerializer
from knowledge.api.documents import JobStatusSerializer
from knowledge.tenants.actors import Permission
from knowledge.tenants.scope import merchant_scope
from knowledge.tenants.shops import find_shop
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import IdentifierField, WholeNumberField
from support.desk.erasure import erase_customer
from support.desk.harvests import harvest_of, promote
from support.desk.tickets import end_conversation
from support.desk.transcript import replies_in
from support.models import Channel, Conversation, Event


class InShopSerializer(serializers.Serializer):
    shop = IdentifierField()


class AfterSerializer(InShopSerializer):
    after = WholeNumberField(0, default=0, help_text="The `cursor` of the last response.")
    limit = WholeNumberField(max_value=500, default=100)


class FeedSerializer(serializers.Serializer):
    results = serializers.ListField(child=serializers.DictField())
    cursor = serializers.IntegerField()


class ErasedSerializer(serializers.Serializer):
    conversations = serializers.IntegerField()


class FollowingView(MerchantView):
    permission = Permission.ASK

    def conversations(self, reference: str, shop_code: str) -> QuerySet[Conversation]:
        shop = find_shop(self.actor.merchant, shop_code, even_closed=True)
        found = Conversation.objects.filter(
            shop=shop, is_test=self.actor.is_test, channel=Channel.API, reference=reference
        )
        if not found.exists():
            raise Http404
        return found

    @staticmethod
    def feed(results: list[dict[str, object]], after: int) -> Response:
        return Response({"results": results, "cursor": results[-1]["id"] if results else after})


class EventsView(FollowingView):
    @extend_schema(parameters=[AfterSerializer], responses={200: FeedSerializer, **ERRORS})
    def get(self, request: Request) -> Response:
        """What happened to tickets, oldest first."""
        query = self.read(AfterSerializer, request.query_params)
        events = Event.objects.filter(pk__gt=query["after"], ticket__conversation__is_test=self.actor.is_test)
        with merchant_scope(self.actor.merchant):
            if query["shop"]:
                shop = find_shop(self.actor.merchant, query["shop"], even_closed=True)
                events = events.filter(ticket__conversation__shop=shop)
            found = events.order_by("pk")[: query["limit"]]
            return self.feed([event.payload for event in found], query["after"])


class RepliesView(FollowingView):
    @extend_schema(parameters=[AfterSerializer], responses={200: FeedSerializer, **ERRORS})
    def get(self, request: Request, conversation_id: str) -> Response:
        """What staff wrote to the customer, oldest first."""
        query = self.read(AfterSerializer, request.query_params)
        with merchant_scope(self.actor.merchant):
            conversations = self.conversations(conversation_id, query["shop"])
            replies = replies_in(conversations).filter(pk__gt=query["after"])
            found = replies.order_by("pk").values("id", "text", "at")[: query["limit"]]
            return self.feed([dict(reply) for reply in found], query["after"])


class CloseView(FollowingView):
    @extend_schema(parameters=[InShopSerializer], request=None, responses={204: None, **ERRORS})
    def post(self, request: Request, conversation_id: str) -> Response:
        """End a conversation and its ticket. One with a safety or complaint case is refused (409)."""
        shop = self.read(InShopSerializer, request.query_params)["shop"]
        with merchant_scope(self.actor.merchant):
            end_conversation(self.conversations(conversation_id, shop).latest("pk"), by=self.actor)
        return Response(status=204)


class LearnedSerializer(serializers.Serializer):
    job = JobStatusSerializer(allow_null=True)
    drafts = StoredDraftSerializer(many=True)


class PromoteView(FollowingView):
    permission = Permission.EDIT

    def conversation(self, reference: str) -> Conversation:
        shop_code = self.read(InShopSerializer, self.request.query_params)["shop"]
        return self.conversations(reference, shop_code).latest("pk")

    @extend_schema(parameters=[InShopSerializer], responses={200: LearnedSerializer, **ERRORS})
    def get(self, request: Request, conversation_id: str) -> Response:
        """The drafts that came of a conversation."""
        with merchant_scope(self.actor.merchant):
            return Response(LearnedSerializer(harvest_of(self.conversation(conversation_id))).data)

    @extend_schema(
        parameters=[InShopSerializer], request=None, responses={202: JobStatusSerializer, **ERRORS}
    )
    def post(self, request: Request, conversation_id: str) -> Response:
        """Save a conversation as knowledge, in the background. Its unreviewed drafts are replaced."""
        with merchant_scope(self.actor.merchant):
            job = promote(self.conversation(conversation_id), by=self.actor)
            return Response(JobStatusSerializer(job).data, status=202)


class CustomerView(MerchantView):
    permission = Permission.ERASE

    @extend_schema(responses={200: ErasedSerializer, **ERRORS})
    def delete(self, request: Request, customer_id: str) -> Response:
        """Erase everything that a customer wrote. No figure changes."""
        with merchant_scope(self.actor.merchant):
            if count := erase_customer(customer_id, by=self.actor):
                return Response({"conversations": count})
        raise Http404
