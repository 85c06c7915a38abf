"""The page where staff ask a question of the articles and documents."""

from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from knowledge.ai.validator import CITATION
from knowledge.ask import Answer, Asked, ask
from knowledge.ask.serializers import MAX_QUERY
from knowledge.tenants.actors import Permission
from knowledge.tenants.scope import merchant_scope
from knowledge.tenants.shops import open_shops
from knowledge.web.decorators import merchant_page
from knowledge.web.site import PageRequest, render_page

TITLE = _("Look it up")


@merchant_page(Permission.VIEW, in_transaction=False)
def question_box(request: PageRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()[:MAX_QUERY]
    answer = ask(Asked(query), by=request.actor) if query else None
    with merchant_scope(request.actor.merchant):
        as_head_office = open_shops().count() > 1
    return render_page(
        request,
        "knowledge/ask.html",
        TITLE,
        query=query,
        as_head_office=as_head_office,
        answer=answer,
        pieces=answer and _pieces(answer),
        sources=answer and (answer.sources or answer.leads),
    )


def _pieces(answer: Answer) -> list[tuple[str, str]]:
    """Split the answer into pairs of text and address. Only a citation mark has an address."""
    addresses = {str(number): source.address for number, source in enumerate(answer.sources, 1)}
    pieces = []
    for position, piece in enumerate(CITATION.split(answer.answer)):
        is_citation = position % 2 == 1  # Splitting gives text and citation numbers in turn.
        if is_citation:
            pieces.append((f"[S{piece}]", addresses.get(piece, "")))
        else:
            pieces.append((piece, ""))
    return pieces
