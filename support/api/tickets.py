"""The API for reading tickets."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge.api.serializers import PagingSerializer, page_of
from knowledge.tenants.actors import Permission
from knowledge.tenants.scope import merchant_scope
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import IdentifierField, TextField
from support.models import Ending, Reason, Ticket

STATES = ["open", "claimed", "closed"]


class TicketFilterSerializer(PagingSerializer):
    state = serializers.ChoiceField(["open", "closed"], required=False, help_text="`open` includes claimed.")
    reason = serializers.ChoiceField(Reason.values, required=False)
    conversation_id = TextField(required=False)
    order_number = TextField(required=False)
    shop = IdentifierField()


class TicketSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(STATES)
    reason = serializers.ChoiceField(Reason.values)
    priority = serializers.ChoiceField(["urgent", "high", "normal"], source="priority_name")
    order_number = serializers.CharField(allow_blank=True, help_text="As the customer gave it.")
    triggers = serializers.ListField(child=serializers.CharField(), help_text="The words that raised a risk.")
    shop = serializers.CharField(source="conversation.shop.code")
    conversation_id = serializers.CharField(source="conversation.reference", allow_blank=True)
    customer_id = serializers.CharField(source="conversation.customer", allow_blank=True)
    opened_at = serializers.DateTimeField()
    first_reply_at = serializers.DateTimeField(allow_null=True)
    closed_at = serializers.DateTimeField(allow_null=True)
    ending = serializers.ChoiceField(Ending.values, allow_blank=True)


def _live_tickets() -> QuerySet[Ticket]:
    return Ticket.objects.filter(conversation__is_test=False).select_related("conversation__shop")


class TicketListView(MerchantView):
    permission = Permission.VIEW

    @extend_schema(
        operation_id="list_tickets",
        parameters=[TicketFilterSerializer],
        responses={200: page_of(TicketSerializer), **ERRORS},
    )
    def get(self, request: Request) -> Response:
        """List tickets, oldest first. Those of test traffic are left out."""
        query = self.read(TicketFilterSerializer, request.query_params)
        tickets = _live_tickets().filter(pk__gt=query.get("after", 0)).order_by("pk")
        if "state" in query:
            tickets = tickets.filter(closed_at__isnull=query["state"] == "open")
        if "reason" in query:
            tickets = tickets.filter(reason=query["reason"])
        if "conversation_id" in query:
            tickets = tickets.filter(conversation__reference=query["conversation_id"])
        if "order_number" in query:
            tickets = tickets.filter(order_number__iexact=query["order_number"])
        with merchant_scope(self.actor_for(query["shop"]).merchant):
            return self.page(tickets, TicketSerializer, "pk", query["limit"])


class TicketDetailView(MerchantView):
    permission = Permission.VIEW

    @extend_schema(responses={200: TicketSerializer, **ERRORS})
    def get(self, request: Request, ticket_id: int) -> Response:
        """Read a ticket, by the `ticket_id` of a hand-off."""
        with merchant_scope(self.actor.merchant):
            return Response(TicketSerializer(get_object_or_404(Ticket, pk=ticket_id)).data)
