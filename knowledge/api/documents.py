"""The API for documents, and for following and cancelling background jobs."""

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge.api.serializers import PagingSerializer, page_of
from knowledge.documents import actions
from knowledge.files.rows import MAX_BYTES, check_size
from knowledge.jobs import cancel_job
from knowledge.models import Document, Job
from knowledge.tenants.actors import Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.scope import merchant_scope
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import TextField


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField()
    collection = TextField(max_length=actions.MAX_NAME, default="", allow_blank=True)
    encoding = TextField(
        max_length=30,
        default="",
        allow_blank=True,
        help_text="Of text files, such as gbk. Detected by default.",
    )


class JobStatusSerializer(serializers.Serializer):
    job_id = serializers.IntegerField(source="pk")
    state = serializers.CharField(help_text="waiting, running, done, failed or cancelled")
    percent = serializers.IntegerField()
    report = serializers.DictField()
    error = serializers.CharField()


class ListedDocumentSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    collection = serializers.CharField()
    path = serializers.CharField()
    title = serializers.CharField()
    tags = serializers.ListField(child=serializers.CharField(), source="all_tags")
    error = serializers.CharField()
    left_out = serializers.ListField(
        child=serializers.CharField(), allow_null=True, help_text="What the file holds and its text does not."
    )
    scanned_pages = serializers.ListField(
        child=serializers.IntegerField(), help_text="The pages whose text was recognised in a picture."
    )
    updated_at = serializers.DateTimeField()


class WholeDocumentSerializer(ListedDocumentSerializer):
    text = serializers.CharField()


class DocumentListView(MerchantView):
    permission = Permission.VIEW
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="list_documents",
        parameters=[PagingSerializer],
        responses={200: page_of(ListedDocumentSerializer), **ERRORS},
    )
    def get(self, request: Request) -> Response:
        """List documents, oldest first."""
        query = self.read(PagingSerializer, request.query_params)
        rows = (
            Document.objects.select_related("collection").defer("text").filter(pk__gt=query.get("after", 0))
        )
        with merchant_scope(self.actor.merchant):
            return self.page(rows.order_by("pk"), ListedDocumentSerializer, "pk", query["limit"])

    @extend_schema(
        request={"multipart/form-data": UploadSerializer}, responses={202: JobStatusSerializer, **ERRORS}
    )
    def post(self, request: Request) -> Response:
        """Upload a file or an archive. The worker reads it; follow it at /jobs/{job_id}."""
        if not request.content_type.startswith("multipart/form-data"):
            raise UserError(_("Send the file as a form, for example: curl -F file=@menu.pdf"))
        length = request.headers.get("Content-Length", "")
        if length.isdecimal():
            form_allowance = settings.MAX_UPLOAD_BYTES - MAX_BYTES  # The body holds more than the file.
            check_size(int(length) - form_allowance)
        sent = self.read(UploadSerializer, request.POST.dict() | request.FILES.dict())
        with merchant_scope(self.actor.merchant):
            job = actions.upload(
                sent["file"].name,
                sent["file"].read(),
                sent["collection"],
                by=self.actor,
                encoding=sent["encoding"],
            )
        return Response(JobStatusSerializer(job).data, 202)


class DocumentDetailView(MerchantView):
    permission = Permission.VIEW

    @extend_schema(responses={200: WholeDocumentSerializer, **ERRORS})
    def get(self, request: Request, document_id: int) -> Response:
        """Read a document's text."""
        with merchant_scope(self.actor.merchant):
            return Response(WholeDocumentSerializer(get_object_or_404(Document, pk=document_id)).data)

    @extend_schema(responses={204: None, **ERRORS})
    def delete(self, request: Request, document_id: int) -> Response:
        """Remove a document."""
        with merchant_scope(self.actor.merchant):
            actions.remove(get_object_or_404(Document, pk=document_id), by=self.actor)
        return Response(status=204)


class JobDetailView(MerchantView):
    permission = Permission.VIEW

    @extend_schema(responses={200: JobStatusSerializer, **ERRORS})
    def get(self, request: Request, job_id: int) -> Response:
        """See how background work is going."""
        with merchant_scope(self.actor.merchant):
            return Response(JobStatusSerializer(get_object_or_404(Job.objects.defer("data"), pk=job_id)).data)


class JobCancelView(MerchantView):
    permission = Permission.EDIT

    @extend_schema(request=None, responses={200: JobStatusSerializer, **ERRORS})
    def post(self, request: Request, job_id: int) -> Response:
        """Stop background work at its next step. It is 409 once the work has ended."""
        with merchant_scope(self.actor.merchant):
            job = get_object_or_404(Job, pk=job_id)
            cancel_job(job, by=self.actor)
            return Response(JobStatusSerializer(job).data)
