"""Moving in and out: import with a preview, undo, and export."""

from itertools import zip_longest
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _

from knowledge.files import columns
from knowledge.import_export import exporter, uploads
from knowledge.models import Import
from knowledge.tenants.actors import Permission
from knowledge.views.results import redirect_after_undo
from knowledge.views.uploads import read_upload
from knowledge.web.decorators import merchant_page
from knowledge.web.forms import post_data, user_errors_on
from knowledge.web.site import PageRequest, render_page

TITLE = _("Import and export")
FATES = {
    "error": _("Has an error"),
    "created": _("New"),
    "updated": _("Changed"),
    "waiting": _("Needs approval"),
    "unchanged": _("Unchanged"),
}


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Choose a file"),
        help_text=_(
            "Excel, WPS, CSV or JSON, also as MaxKB, FastGPT, Dify or RAGFlow write them. Up to 20 MB."
        ),
    )


@merchant_page(Permission.EDIT)
def overview(request: PageRequest) -> HttpResponse:
    form = UploadForm(post_data(request), request.FILES or None)
    if form.is_valid():
        with user_errors_on(form):
            file = form.cleaned_data["file"]
            return redirect(
                "admin:import", uploads.upload(file.name, read_upload(request, file), by=request.actor).pk
            )
    jobs = Import.objects.defer("data", "preview").order_by("-pk")[:20]
    return render_page(request, "knowledge/imports.html", TITLE, form=form, jobs=jobs)


@merchant_page(Permission.EDIT)
def one_import(request: PageRequest, import_id: int) -> HttpResponse:
    job, step = get_object_or_404(Import.objects.defer("data"), pk=import_id), request.POST.get("step")
    if step == "undo":
        return redirect_after_undo(request, *uploads.undo_import(job, by=request.actor), request.path)
    if step == "confirm":
        uploads.confirm(job, by=request.actor)
    elif step == "check":
        uploads.map_columns(job, job.mapping, job.has_header, by=request.actor)
    elif step == "map":
        mapping = [
            name if name in columns.CHOICES else columns.IGNORED for name in request.POST.getlist("column")
        ]
        uploads.map_columns(job, mapping, "has_header" in request.POST, by=request.actor)
    if step:
        return redirect(request.path)
    preview: dict[str, Any] = job.preview
    page = Paginator(preview.get("rows", []), 100).get_page(request.GET.get("page"))
    cells = list(zip_longest(*preview.get("sample") or [], fillvalue=""))
    taken = preview.get("fields") or [columns.field_of(column[0]) for column in cells]
    return render_page(
        request,
        "knowledge/import.html",
        job,
        job=job,
        work=uploads.running_job(job.pk),
        page=page,
        rows=[row | {"label": FATES[row["fate"]]} for row in page],
        counts=[
            (fate, FATES[fate], preview["counts"][fate])
            for fate in FATES
            if preview.get("counts", {}).get(fate)
        ],
        columns=list(zip_longest(cells, taken[: len(cells)])),
        choices=columns.CHOICES,
        back=reverse("admin:imports"),
    )


@merchant_page(Permission.EDIT)
def export(request: PageRequest) -> HttpResponse:
    kind = request.GET.get("format", "xlsx")
    if kind not in exporter.EXTENSIONS:
        raise Http404
    merchant = request.actor.merchant
    return download(
        exporter.export(kind), f"{merchant.slug}-{merchant.clock.today()}.{exporter.EXTENSIONS[kind]}"
    )


def download(data: bytes, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(data, content_type="application/octet-stream", headers=headers)
