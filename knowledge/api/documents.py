from django.conf import settings
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge.api.serializers import Paging, page_of
from knowledge.documents import actions
from knowledge.files.rows import MAX_BYTES, check_size
from knowledge.jobs import runner
from knowledge.models import Document, Job
from knowledge.tenants.actors import Right
from knowledge.tenants.exceptions import Refusal
from knowledge.tenants.scope import inside
from knowledge.web.api import ERRORS, MerchantView
from knowledge.web.fields import Text


class Upload(serializers.Serializer):
    file = serializers.FileField()
    collection = Text(max_length=actions.MAX_NAME, default="", allow_blank=True)


class JobStatus(serializers.Serializer):
    job_id = serializers.IntegerField(source="pk")
    state = serializers.CharField(help_text="waiting, running, done, failed or cancelled")
    percent = serializers.IntegerField()
    report = serializers.DictField()
    error = serializers.CharField()


class ListedDocument(serializers.Serializer):
    id = serializers.IntegerField()
    collection = serializers.CharField()
    path = serializers.CharField()
    title = serializers.CharField()
    tags = serializers.ListField(child=serializers.CharField(), source="all_tags")
    error = serializers.CharField()
    updated_at = serializers.DateTimeField()


class WholeDocument(ListedDocument):
    text = serializers.CharField()


class DocumentList(MerchantView):
    right = Right.VIEW
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="list_documents", parameters=[Paging], responses={200: page_of(ListedDocument), **ERRORS}
    )
    def get(self, request: Request) -> Response:
        """List documents, oldest first."""
        query = self.read(Paging, request.query_params)
        rows = (
            Document.objects.select_related("collection").defer("text").filter(pk__gt=query.get("after", 0))
        )
        with inside(self.actor.merchant):
            return self.page(rows.order_by("pk"), ListedDocument, "pk", query["limit"])

    @extend_schema(request={"multipart/form-data": Upload}, responses={202: JobStatus, **ERRORS})
    def post(self, request: Request) -> Response:
        """Upload a file or an archive. The worker reads it; follow it at /jobs/{job_id}."""
        if not request.content_type.startswith("multipart/form-data"):
            raise Refusal(_("Send the file as a form, for example: curl -F file=@menu.pdf"))
        length = request.headers.get("Content-Length", "")
        check_size(int(length) - settings.MAX_UPLOAD_BYTES + MAX_BYTES if length.isdecimal() else 0)
        sent = self.read(Upload, request.POST.dict() | request.FILES.dict())
        with inside(self.actor.merchant):
            job = actions.upload(sent["file"].name, sent["file"].read(), sent["collection"], by=self.actor)
        return Response(JobStatus(job).data, 202)


class DocumentDetail(MerchantView):
    right = Right.VIEW

    @extend_schema(responses={200: WholeDocument, **ERRORS})
    def get(self, request: Request, document_id: int) -> Response:
        """Read a document's text."""
        with inside(self.actor.merchant):
            return Response(WholeDocument(get_object_or_404(Document, pk=document_id)).data)

    @extend_schema(responses={204: None, **ERRORS})
    def delete(self, request: Request, document_id: int) -> Response:
        """Remove a document."""
        with inside(self.actor.merchant):
            actions.remove(get_object_or_404(Document, pk=document_id), by=self.actor)
        return Response(status=204)


class JobDetail(MerchantView):
    right = Right.VIEW

    @extend_schema(responses={200: JobStatus, **ERRORS})
    def get(self, request: Request, job_id: int) -> Response:
        """See how background work is going."""
        with inside(self.actor.merchant):
            return Response(JobStatus(get_object_or_404(Job.objects.defer("data"), pk=job_id)).data)


class JobCancel(MerchantView):
    right = Right.EDIT

    @extend_schema(request=None, responses={200: JobStatus, **ERRORS})
    def post(self, request: Request, job_id: int) -> Response:
        """Stop background work at its next step. It is 409 once the work has ended."""
        with inside(self.actor.merchant):
            job = get_object_or_404(Job, pk=job_id)
            runner.cancel(job, by=self.actor)
            return Response(JobStatus(job).data)
