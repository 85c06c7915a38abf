"""The queue of customers who need a person."""

from django import forms
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from knowledge.tenants.actors import Right
from knowledge.tenants.admin.forms import Paragraph, posted, refusals_shown_on
from knowledge.tenants.admin.lists import CardList, Chips, card_list
from knowledge.tenants.admin.site import MenuItem, PageRequest, show, site
from support.actions.tickets import close_ticket
from support.models import Ending, Ticket, Turn

TITLE = _("Desk")


def live_tickets() -> QuerySet[Ticket]:
    return Ticket.objects.filter(conversation__is_test=False)


site.menu.append(
    MenuItem(
        25,
        TITLE,
        "support_agent",
        "admin:tickets",
        Right.SERVE,
        count=lambda: live_tickets().filter(closed_at=None).count(),
        on_tab_bar=True,
    )
)


class ByState(Chips):
    title, parameter_name, unfiltered = _("Status"), "state", _("Open")

    def options(self) -> dict[str, tuple[object, Q]]:
        return {"closed": (_("Closed"), ~self.default())}

    def default(self) -> Q:
        return Q(closed_at=None)


@card_list(Ticket, "desk/", "tickets")
class Queue(CardList):
    right = Right.SERVE
    title = TITLE
    change_list_template = "support/tickets.html"
    list_filter = [ByState]
    ordering = ["-closed_at", "priority", "opened_at"]

    def get_queryset(self, request: PageRequest) -> QuerySet[Ticket]:
        latest = Turn.objects.filter(conversation=OuterRef("conversation")).order_by("-pk").values("text")[:1]
        return live_tickets().annotate(last_message=Subquery(latest))


class Closing(forms.Form):
    ending = forms.ChoiceField(label=_("How did it end?"), choices=Ending.choices)
    note = Paragraph(label=_("What was done"), required=False, max_length=2000)


@site.page("desk/<int:ticket_id>/", "ticket", Right.SERVE)
def work(request: PageRequest, ticket_id: int) -> HttpResponse:
    ticket, back = get_object_or_404(live_tickets(), pk=ticket_id), reverse("admin:tickets")
    form = Closing(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            close_ticket(ticket, **form.cleaned_data, by=request.actor)
            return redirect(back)
    turns = ticket.conversation.turns.order_by("pk")
    return show(
        request,
        "support/ticket.html",
        ticket.get_reason_display(),
        ticket=ticket,
        turns=turns,
        form=form,
        back=back,
    )
