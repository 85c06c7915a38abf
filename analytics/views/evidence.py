"""The page that lists the turns or conversations behind a figure, in the customers' masked words."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from analytics.metrics import definitions, rollup
from analytics.views.periods import period_asked
from knowledge.models import Article
from knowledge.tenants.actors import Permission
from knowledge.web.decorators import merchant_page
from knowledge.web.forms import whole_number
from knowledge.web.site import PageRequest, render_page
from support.models import Citation, Conversation, Turn

ROWS_PER_PAGE = 30


def with_first_words(conversations: QuerySet[Conversation]) -> QuerySet[Conversation]:
    """Annotate each conversation with `first_words`, the customer's first message that was not small talk."""
    asked = Turn.objects.filter(~Q(outcome="") | ~Q(reason=""), conversation=OuterRef("pk")).order_by("pk")
    return conversations.annotate(first_words=Subquery(asked.values("text")[:1]))


def _articles_asked(request: PageRequest) -> QuerySet[Article] | None:
    """Return the articles that the query string selects, or None if it has no such filter."""
    if "tag" in request.GET:
        return Article.objects.filter(tags__contains=[request.GET["tag"]])
    if "category" in request.GET:
        category = whole_number(request.GET, "category")
        if not category:
            return Article.objects.filter(category=None)
        return Article.objects.filter(Q(category=category) | Q(category__parent=category))
    if "article" in request.GET:
        return Article.objects.filter(pk=whole_number(request.GET, "article") or 0)
    return None


@merchant_page(Permission.VIEW)
def evidence(request: PageRequest) -> HttpResponse:
    period = period_asked(request)
    count = request.GET.get("count", "")
    rollup.update_counts(period.merchant)
    of_conversations = definitions.conversations(timezone.now()) | {
        "replied": Q(tickets__first_reply_at__isnull=False)
    }
    rows: QuerySet[Any]
    if count in of_conversations:
        rows = Conversation.objects.filter(
            period.holds(day="business_date"), of_conversations[count], is_test=False
        )
        rows = with_first_words(rows.distinct())
    elif not count or count in definitions.TURNS:
        rows = Turn.objects.filter(
            period.holds("conversation__", "business_date"), conversation__is_test=False
        )
        rows = rows.filter(definitions.TURNS.get(count, Q())).select_related("feedback")
        articles = _articles_asked(request)
        if articles is not None:
            rows = rows.filter(pk__in=Citation.objects.filter(article__in=articles).values("turn"))
    else:
        raise Http404
    page = Paginator(rows.order_by("-pk"), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    template = "analytics/conversations.html" if count in of_conversations else "analytics/turns.html"
    return render_page(
        request, template, _("Behind the figure"), page=page, period=period, back=reverse("admin:index")
    )
