"""Shows a row's versions, compares two and restores one. The stock history admin would bypass approval."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from knowledge.articles.actions import restore, version_of
from knowledge.changes import diff_versions
from knowledge.models import Article, Versioned
from knowledge.tenants.actors import Permission
from knowledge.views.results import redirect_after_proposal
from knowledge.web.decorators import merchant_page
from knowledge.web.forms import whole_number
from knowledge.web.site import PageRequest, render_page


@merchant_page(Permission.VIEW, post=Permission.EDIT)
def article_history(request: PageRequest, article_id: int) -> HttpResponse:
    article = get_object_or_404(Article, pk=article_id)
    return history(request, article, reverse("admin:article", args=[article_id]))


def history(request: PageRequest, row: Versioned, back: str) -> HttpResponse:
    """Show the history of any versioned row. A POST proposes one of its old versions."""
    if request.method == "POST":
        version = whole_number(request.POST, "version") or 0
        base_version = whole_number(request.POST, "base_version")
        result = restore(row, version, by=request.actor, base_version=base_version)
        return redirect_after_proposal(request, result, request.path)
    newer = whole_number(request.GET, "to") or row.version
    older = whole_number(request.GET, "from") or newer - 1
    return render_page(
        request,
        "knowledge/history.html",
        _("History of “%s”") % row,
        row=row,
        may_restore=request.actor.can(Permission.EDIT) and request.actor.may_write(row.shop_id),
        records=row.history.order_by("-version"),
        compared=[("from", older), ("to", newer)],
        diffs=diff_versions(version_of(row, older) if older else None, version_of(row, newer)),
        back=back,
    )
