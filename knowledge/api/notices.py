"""The API for notices."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge.api.serializers import ChangeStatusSerializer, PagingSerializer, page_of
from knowledge.articles.notices import edit_notice, end_notice, post_notice
from knowledge.articles.serializers import Moment
from knowledge.changes import ProposalResult
from knowledge.models import Article, ChangeSource, Notice
from knowledge.tenants.actors import Permission
from knowledge.tenants.scope import merchant_scope
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import IdentifierField, TextField, WholeNumberField


class NoticeFieldsSerializer(serializers.Serializer):
    text = TextField(max_length=200)
    ends_at = Moment(required=False, allow_null=True, help_text="By default, the end of the business day.")
    articles = serializers.ListField(
        child=WholeNumberField(),
        max_length=500,
        required=False,
        help_text="Ids of the articles that it is added to; empty means all ordinary ones. By default they are found from the text.",
    )

    def validate_articles(self, ids: list[int]) -> list[int]:
        known = set(Article.objects.filter(pk__in=ids).values_list("pk", flat=True))
        if unknown := [pk for pk in ids if pk not in known]:
            raise serializers.ValidationError(_("No answer has the id %d.") % unknown[0])
        return sorted(known)


class NewNoticeSerializer(NoticeFieldsSerializer):
    shop = IdentifierField(help_text="A shop's code. Left out, it is for every shop that the key covers.")


class NoticePatchSerializer(NoticeFieldsSerializer):
    text = TextField(max_length=200, required=False)
    base_version = WholeNumberField(help_text="The version that this edit was made on.")


class StoredNoticeSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField()
    ends_at = serializers.DateTimeField()
    articles = serializers.ListField(child=serializers.IntegerField())
    shop = serializers.CharField(source="shop.code", allow_null=True)
    version = serializers.IntegerField()


WRITE_RESPONSES: dict[Any, Any] = {200: StoredNoticeSerializer, 202: ChangeStatusSerializer, **ERRORS}


class NoticeView(MerchantView):
    permission = Permission.VIEW

    def validated_fields(self, serializer_class: type[serializers.Serializer]) -> dict[str, Any]:
        serializer = serializer_class(data=self.body(), context={"merchant": self.actor.merchant})
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    @staticmethod
    def response_for(result: ProposalResult, notice: Notice) -> Response:
        if result.waiting:
            return Response(ChangeStatusSerializer(result.waiting[0]).data, 202)
        return Response(StoredNoticeSerializer(Notice.objects.get(pk=notice.pk)).data)


class NoticeListView(NoticeView):
    @extend_schema(
        operation_id="list_notices",
        parameters=[PagingSerializer],
        responses={200: page_of(StoredNoticeSerializer), **ERRORS},
    )
    def get(self, request: Request) -> Response:
        """List the notices that have not ended, oldest first."""
        query = self.read(PagingSerializer, request.query_params)
        rows = Notice.objects.filter(ends_at__gt=timezone.now(), pk__gt=query.get("after", 0))
        with merchant_scope(self.actor.merchant):
            return self.page(
                rows.select_related("shop").order_by("pk"), StoredNoticeSerializer, "pk", query["limit"]
            )

    @extend_schema(request=NewNoticeSerializer, responses={201: StoredNoticeSerializer, **WRITE_RESPONSES})
    def post(self, request: Request) -> Response:
        """Post a notice. A high-risk one waits for a person's approval (202), and the same one again is 200."""
        with merchant_scope(self.actor.merchant):
            fields = self.validated_fields(NewNoticeSerializer)
            actor = self.actor_for(fields.pop("shop"))
        with merchant_scope(actor.merchant):
            result = post_notice(**fields, by=actor, door=ChangeSource.API)
            if result.applied:
                created = Notice.objects.get(pk=result.applied[0].target_id or 0)
                return Response(StoredNoticeSerializer(created).data, 201)
            # The notice either waits for approval or repeats one that exists.
            same_text = Notice.objects.filter(text=fields["text"], shop=actor.own_shop_id()).order_by("pk")
            return self.response_for(result, same_text.last() or Notice())


class NoticeDetailView(NoticeView):
    @extend_schema(responses={200: StoredNoticeSerializer, **ERRORS})
    def get(self, request: Request, notice_id: int) -> Response:
        """Read a notice."""
        with merchant_scope(self.actor.merchant):
            return Response(StoredNoticeSerializer(get_object_or_404(Notice, pk=notice_id)).data)

    @extend_schema(request=NoticePatchSerializer, responses=WRITE_RESPONSES)
    def patch(self, request: Request, notice_id: int) -> Response:
        """Change some fields; `base_version` is required."""
        with merchant_scope(self.actor.merchant):
            notice = get_object_or_404(Notice, pk=notice_id)
            fields = self.validated_fields(NoticePatchSerializer)
            values = {name: value for name, value in fields.items() if value is not None}
            base_version = values.pop("base_version")
            result = edit_notice(notice, values, base_version, by=self.actor, door=ChangeSource.API)
            return self.response_for(result, notice)

    @extend_schema(responses=WRITE_RESPONSES)
    def delete(self, request: Request, notice_id: int) -> Response:
        """End a notice now. Ending a high-risk one waits for approval (202)."""
        with merchant_scope(self.actor.merchant):
            notice = get_object_or_404(Notice, pk=notice_id)
            return self.response_for(end_notice(notice, by=self.actor, door=ChangeSource.API), notice)
