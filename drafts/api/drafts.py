"""The API for handing in drafts and reading them."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from drafts.intake import actions, extraction
from drafts.intake.material import Material, MaterialFieldsSerializer
from drafts.models import Draft, DraftStatus
from knowledge.api.serializers import PagingSerializer, page_of
from knowledge.menu import readers
from knowledge.models import Document
from knowledge.tenants.actors import Permission
from knowledge.tenants.scope import merchant_scope
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import StrictBooleanField


class NewDraftSerializer(MaterialFieldsSerializer):
    force = StrictBooleanField(default=False, help_text="Take it even if the same draft is waiting.")


class NewDraftsSerializer(serializers.Serializer):
    drafts = serializers.ListField(child=MaterialFieldsSerializer(), max_length=actions.MAX_BATCH)
    force = StrictBooleanField(default=False)


class RelatedArticleSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    key = serializers.CharField()
    title = serializers.CharField()
    relevance = serializers.FloatField()
    reason = serializers.CharField()
    url = serializers.SerializerMethodField()

    def get_url(self, related: dict[str, Any]) -> str:
        return reverse("admin:article", args=[related["id"]])


class AdviceSerializer(serializers.Serializer):
    action = serializers.CharField(source="advised", help_text="merge, new or split")
    target = serializers.CharField(source="target.key", allow_null=True, default=None)
    reason = serializers.CharField()
    confidence = serializers.CharField(source="sureness", help_text="high, medium or low")
    for_staff = serializers.BooleanField(
        source="is_for_staff", help_text="It reads like a rule for staff, so keep it from customers."
    )


@extend_schema_field({"type": "array", "items": {"type": "string"}})
class TextListField(serializers.ReadOnlyField):
    pass


class StoredDraftSerializer(MaterialFieldsSerializer):
    id = serializers.IntegerField()
    number = serializers.CharField()
    status = serializers.CharField(source="fate")
    kind = serializers.CharField(help_text="For a draft from a chat.")
    tags = TextListField(source="all_tags")
    tags_by_kind = serializers.DictField(source="tags")
    synonyms = TextListField()
    category = serializers.CharField()
    related = RelatedArticleSerializer(many=True)
    candidates = RelatedArticleSerializer(many=True)
    advice = AdviceSerializer(source="*")
    one_offs = TextListField(help_text="Promises to one customer, left out of the content.")
    model = serializers.CharField(
        source="model_help", help_text="Empty with no model; else wanted, used or failed."
    )


class DraftBatchSerializer(serializers.Serializer):
    drafts = StoredDraftSerializer(many=True)
    duplicates = serializers.IntegerField()


class DraftFilterSerializer(PagingSerializer):
    status = serializers.ChoiceField(DraftStatus.choices, default=DraftStatus.PENDING)


class DraftView(MerchantView):
    permission = Permission.EDIT

    def create_batch(self, materials: list[Material], *, force: bool = False) -> Response:
        drafts, duplicates = actions.create_many(materials, by=self.actor, force=force)
        return Response(DraftBatchSerializer({"drafts": drafts, "duplicates": duplicates}).data, 201)


class DraftListView(DraftView):
    @extend_schema(
        operation_id="list_drafts",
        parameters=[DraftFilterSerializer],
        responses={200: page_of(StoredDraftSerializer), **ERRORS},
    )
    def get(self, request: Request) -> Response:
        """List drafts, oldest first."""
        query = self.read(DraftFilterSerializer, request.query_params)
        rows = Draft.objects.select_related("target").filter(
            fate=query["status"], pk__gt=query.get("after", 0)
        )
        with merchant_scope(self.actor.merchant):
            return self.page(rows.order_by("pk"), StoredDraftSerializer, "pk", query["limit"])

    @extend_schema(request=NewDraftSerializer, responses={201: StoredDraftSerializer, **ERRORS})
    def post(self, request: Request) -> Response:
        """Hand in a note for review, and get advice on it. The duplicate of a waiting draft is 409."""
        fields = self.read(NewDraftSerializer)
        force = fields.pop("force")
        draft = actions.create(Material(**fields), by=self.actor, force=force)
        with merchant_scope(self.actor.merchant):
            return Response(StoredDraftSerializer(draft).data, 201)


class BatchView(DraftView):
    @extend_schema(request=NewDraftsSerializer, responses={201: DraftBatchSerializer, **ERRORS})
    def post(self, request: Request) -> Response:
        """Hand in several notes. Duplicates are counted and left out."""
        sent = self.read(NewDraftsSerializer)
        with merchant_scope(self.actor.merchant):
            return self.create_batch([Material(**fields) for fields in sent["drafts"]], force=sent["force"])


class DraftDetailView(DraftView):
    @extend_schema(responses={200: StoredDraftSerializer, **ERRORS})
    def get(self, request: Request, draft_id: int) -> Response:
        """Read a draft, and see what became of it."""
        with merchant_scope(self.actor.merchant):
            return Response(StoredDraftSerializer(get_object_or_404(Draft, pk=draft_id)).data)


class FromDocumentView(DraftView):
    @extend_schema(request=None, responses={201: DraftBatchSerializer, **ERRORS})
    def post(self, request: Request, document_id: int) -> Response:
        """Turn a menu, a notice or a question sheet into drafts."""
        with merchant_scope(self.actor.merchant):
            document = get_object_or_404(Document, pk=document_id)
            # A menu's rows are dishes, which `shopkb menu import` and the admin take in.
            return self.create_batch(
                [] if readers.is_menu(document.text) else extraction.materials_in(document)
            )
