from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from drafts.intake import actions, extraction
from drafts.intake.material import Material, MaterialFields
from drafts.models import Draft, Fate
from knowledge.api.serializers import Paging, page_of
from knowledge.models import Document
from knowledge.tenants.actors import Right
from knowledge.tenants.scope import inside
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import Truth


class NewDraft(MaterialFields):
    force = Truth(default=False, help_text="Take it even if the same draft is waiting.")


class NewDrafts(serializers.Serializer):
    drafts = serializers.ListField(child=MaterialFields(), max_length=actions.MAX_BATCH)
    force = Truth(default=False)


class RelatedArticle(serializers.Serializer):
    id = serializers.IntegerField()
    key = serializers.CharField()
    title = serializers.CharField()
    relevance = serializers.FloatField()
    reason = serializers.CharField()
    url = serializers.SerializerMethodField()

    def get_url(self, related: dict[str, Any]) -> str:
        return reverse("admin:article", args=[related["id"]])


class Advice(serializers.Serializer):
    action = serializers.CharField(source="advised", help_text="merge, new or split")
    target = serializers.CharField(source="target.key", allow_null=True, default=None)
    reason = serializers.CharField()
    confidence = serializers.CharField(source="sureness", help_text="high, medium or low")


@extend_schema_field({"type": "array", "items": {"type": "string"}})
class Texts(serializers.ReadOnlyField):
    pass


class StoredDraft(MaterialFields):
    id = serializers.IntegerField()
    number = serializers.CharField()
    status = serializers.CharField(source="fate")
    kind = serializers.CharField(help_text="For a draft from a chat.")
    tags = Texts(source="all_tags")
    tags_by_kind = serializers.DictField(source="tags")
    synonyms = Texts()
    category = serializers.CharField()
    related = RelatedArticle(many=True)
    candidates = RelatedArticle(many=True)
    advice = Advice(source="*")
    one_offs = Texts(help_text="Promises to one customer, left out of the content.")
    model = serializers.CharField(
        source="model_help", help_text="Empty with no model; else wanted, used or failed."
    )


class DraftBatch(serializers.Serializer):
    drafts = StoredDraft(many=True)
    duplicates = serializers.IntegerField()


class DraftFilter(Paging):
    status = serializers.ChoiceField(Fate.choices, default=Fate.PENDING)


class DraftView(MerchantView):
    right = Right.EDIT

    def batch(self, materials: list[Material], *, force: bool = False) -> Response:
        drafts, duplicates = actions.create_many(materials, by=self.actor, force=force)
        return Response(DraftBatch({"drafts": drafts, "duplicates": duplicates}).data, 201)


class DraftList(DraftView):
    @extend_schema(
        operation_id="list_drafts", parameters=[DraftFilter], responses={200: page_of(StoredDraft), **ERRORS}
    )
    def get(self, request: Request) -> Response:
        """List drafts, oldest first."""
        query = self.read(DraftFilter, request.query_params)
        rows = Draft.objects.select_related("target").filter(
            fate=query["status"], pk__gt=query.get("after", 0)
        )
        with inside(self.actor.merchant):
            return self.page(rows.order_by("pk"), StoredDraft, "pk", query["limit"])

    @extend_schema(request=NewDraft, responses={201: StoredDraft, **ERRORS})
    def post(self, request: Request) -> Response:
        """Hand in a note for review, and get advice on it. The duplicate of a waiting draft is 409."""
        fields = self.read(NewDraft)
        force = fields.pop("force")
        draft = actions.create(Material(**fields), by=self.actor, force=force)
        with inside(self.actor.merchant):
            return Response(StoredDraft(draft).data, 201)


class Batch(DraftView):
    @extend_schema(request=NewDrafts, responses={201: DraftBatch, **ERRORS})
    def post(self, request: Request) -> Response:
        """Hand in several notes. Duplicates are counted and left out."""
        sent = self.read(NewDrafts)
        with inside(self.actor.merchant):
            return self.batch([Material(**fields) for fields in sent["drafts"]], force=sent["force"])


class DraftDetail(DraftView):
    @extend_schema(responses={200: StoredDraft, **ERRORS})
    def get(self, request: Request, draft_id: int) -> Response:
        """Read a draft, and see what became of it."""
        with inside(self.actor.merchant):
            return Response(StoredDraft(get_object_or_404(Draft, pk=draft_id)).data)


class FromDocument(DraftView):
    @extend_schema(request=None, responses={201: DraftBatch, **ERRORS})
    def post(self, request: Request, document_id: int) -> Response:
        """Turn a menu, a notice or a question sheet into drafts."""
        with inside(self.actor.merchant):
            return self.batch(extraction.materials_in(get_object_or_404(Document, pk=document_id)))
