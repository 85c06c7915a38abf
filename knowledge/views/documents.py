"""The pages for documents, which are reference material for staff."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _
from markdown_it import MarkdownIt

from knowledge.documents import actions, links
from knowledge.files.rows import MAX_BYTES
from knowledge.menu.readers import is_menu
from knowledge.models import Article, Collection, Document, Job, Layout, Passage
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import UserError
from knowledge.text import markup
from knowledge.views import panels
from knowledge.web.decorators import merchant_action, merchant_page
from knowledge.web.forms import whole_number
from knowledge.web.lists import CardList, ChoiceFilter
from knowledge.web.site import PageRequest, render_page

TITLE = _("Documents")
PASSAGES_A_PAGE = 50
MAX_RECENT_UPLOADS = 5
# It escapes HTML, and makes no link or picture: a document must not send a browser anywhere.
_RENDERER = MarkdownIt("js-default", {"breaks": True}).disable(["image", "link", "autolink", "reference"])


class CollectionFilter(ChoiceFilter):
    title = _("Collection")
    parameter_name = "collection"

    def options(self) -> dict[str, tuple[object, Q]]:
        found: dict[str, tuple[object, Q]] = {
            str(row.pk): (row.name, Q(collection=row)) for row in Collection.objects.order_by("pk")
        }
        if found:
            found["failed"] = (_("Could not be read"), ~Q(error=""))
        return found


class DocumentList(CardList):
    model = Document
    title = TITLE
    change_list_template = "knowledge/documents.html"
    search_fields = ["title", "path", "text", "tags", "suggested_tags", "aliases"]
    list_filter = [CollectionFilter]
    ordering = ["-updated_at"]

    def get_queryset(self, request: PageRequest) -> QuerySet[Document]:
        return Document.objects.select_related("collection").defer("text")

    def context(self, request: PageRequest) -> dict[str, Any]:
        recent = Job.objects.filter(Q(created_at__gt=timezone.now() - timedelta(hours=1)) | ~Q(due_at=None))
        uploads = list(recent.filter(kind="upload").defer("data").order_by("-pk")[:MAX_RECENT_UPLOADS])
        return {
            "uploads": uploads,
            "is_busy": any(job.is_busy for job in uploads),
            "collection": Collection.objects.filter(pk=whole_number(request.GET, "collection") or 0).first(),
        }


@merchant_action(Permission.EDIT | Permission.HEAD_OFFICE)
def upload(request: PageRequest) -> HttpResponse:
    for file in request.FILES.getlist("file"):
        try:
            actions.upload(
                file.name or "",
                file.read(MAX_BYTES + 1),
                by=request.actor,
                encoding=request.POST.get("encoding", ""),
            )
        except UserError as error:
            messages.error(request, str(error))
    return redirect("admin:documents")


@merchant_action(Permission.EDIT)
def remove_collection(request: PageRequest, collection_id: int) -> HttpResponse:
    actions.remove(get_object_or_404(Collection, pk=collection_id), by=request.actor)
    return redirect("admin:documents")


@merchant_page(Permission.VIEW, post=Permission.EDIT)
def one_document(request: PageRequest, document_id: int) -> HttpResponse:
    """Show a page of a document's passages, with those numbered `from` to `to` marked, or remove it."""
    document = get_object_or_404(Document.objects.defer("text"), pk=document_id)
    back = reverse("admin:documents")
    if "remove" in request.POST:
        actions.remove(document, by=request.actor)
        return redirect(back)
    first = whole_number(request.GET, "from") or 0
    last = whole_number(request.GET, "to") or first
    marked = range(first, last + 1)
    passages = Paginator(document.passages.defer("terms").order_by("number"), PASSAGES_A_PAGE)
    page_of_first = max(first - 1, 0) // PASSAGES_A_PAGE + 1
    page = passages.get_page(request.GET.get("page") or page_of_first)
    return render_page(
        request,
        "knowledge/document.html",
        document,
        document=document,
        page=page,
        passages=[(passage, _html(passage, document), passage.number in marked) for passage in page],
        is_menu=is_menu(document.text),
        outgoing=links.outgoing(document.links.filter(passage_number__in=_passage_numbers(page))),
        backlinks=links.backlinks(document),
        back=back,
    )


def _passage_numbers(passages: Iterable[Passage]) -> list[int]:
    return [passage.number for passage in passages]


def _html(passage: Passage, document: Document) -> str:
    """Return a Markdown passage as safe HTML, or "" for a document of any other layout."""
    if document.layout != Layout.MARKDOWN:
        return ""
    html = _RENDERER.render(markup.CALLOUT.sub("", markup.with_addresses(passage.text)))
    return mark_safe(html.replace("&lt;br&gt;", "<br>"))


def backlinks_panel(article: Article, actor: Actor) -> panels.Panel:
    return panels.Panel("knowledge/backlinks.html", links.backlinks(article))
