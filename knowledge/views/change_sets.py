"""The approval inbox."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from knowledge.changes import approvals
from knowledge.changes.diffs import of_change
from knowledge.changes.rollback import undo
from knowledge.models import Article, Change, ChangeSet, Door, State
from knowledge.risk.rules import TERM, describe, sentences_of
from knowledge.tenants.actors import Right
from knowledge.views import panels
from knowledge.views.article_list import show_facts
from knowledge.views.results import ONWARD, report_undo
from knowledge.web.forms import Paragraph, posted, refusals_shown_on
from knowledge.web.lists import CardList, Chips, card_list
from knowledge.web.site import MenuItem, PageRequest, show, site

site.menu.append(
    MenuItem(
        30,
        _("Approvals"),
        "task_alt",
        "admin:change_sets",
        Right.VIEW,
        count=lambda: ChangeSet.objects.filter(state=State.PENDING).count(),
    )
)


class ByState(Chips):
    title, parameter_name, unfiltered = _("Status"), "state", State.PENDING.label

    def options(self) -> dict[str, tuple[object, Q]]:
        return {"past": (_("Earlier changes"), ~self.default())}

    def default(self) -> Q:
        return Q(state=State.PENDING)


@card_list(ChangeSet, "approvals/", "change_sets")
class ChangeSetList(CardList):
    title = _("Approvals")
    change_list_template = "knowledge/change_sets.html"
    list_filter = [ByState]
    ordering = ["-pk"]


class Decision(forms.Form):
    note = Paragraph(label=_("Note"), required=False, max_length=1000)


@site.page("approvals/<int:change_set_id>/", "change_set", Right.VIEW, post=Right.EDIT)
def review(request: PageRequest, change_set_id: int) -> HttpResponse:
    change_set, actor = get_object_or_404(ChangeSet, pk=change_set_id), request.actor
    form = Decision(posted(request))
    ticked = [int(pk) for pk in request.POST.getlist("change") if pk.isascii() and pk.isdecimal()]
    approve = partial(approvals.approve, only=ticked if "in_part" in request.POST else None)
    decisions: dict[str, Callable[..., None]] = {"approve": approve, "reject": approvals.reject}
    decide = decisions.get(request.POST.get("decision", ""))
    if "undo" in request.POST and change_set.door == Door.ASSISTANT and change_set.state == State.APPLIED:
        undone = undo([change_set], by=actor, reason=_("Undoing: %s") % change_set)
        return report_undo(request, *undone, request.path)
    if decide and form.is_valid():
        with refusals_shown_on(form):
            decide(change_set, by=actor, note=form.cleaned_data["note"])
            messages.success(request, f"{change_set}：{change_set.get_state_display()}")
            came_from, onward = request.session.pop(ONWARD, (None, None))
            usual = request.path if change_set.door == Door.ASSISTANT else "admin:change_sets"
            return redirect(onward if came_from == change_set.pk else usual)
        change_set.refresh_from_db()
    page = Paginator(change_set.changes.all(), 100).get_page(request.GET.get("page"))
    pending = [change.proposed() for change in page if change.state == State.PENDING]
    return show(
        request,
        "knowledge/change_set.html",
        change_set,
        change_set=change_set,
        page=page,
        items=[_item(change) for change in page],
        form=form,
        panels=[panel(pending, actor) for panel in panels.on_proposal if pending],
        for_head_office=not actor.can(Right.HEAD_OFFICE) and approvals.needs_head_office(change_set),
        may_approve=approvals.may_approve(change_set, actor),
        is_plan=change_set.door == Door.ASSISTANT,
        is_risky=any(change.risks for change in page),
        has_ordinary=change_set.door == Door.ASSISTANT and any(not change.risks for change in page),
        in_part=change_set.is_pending and change_set.size > 1 and not page.has_other_pages(),
        is_author=approvals.is_author(change_set, actor),
        back=reverse("admin:change_sets"),
    )


def _item(change: Change) -> dict[str, Any]:
    row: Any = change.proposed()
    item = {
        "change": change,
        "row": row,
        "diffs": of_change(change),
        "reasons": list(dict.fromkeys(map(describe, change.risks))),
        "sentences": sentences_of(risk for risk in change.risks if risk[0] == TERM),
    }
    if isinstance(row, Article) and row.is_published and change.state == State.PENDING:
        show_facts([row])
        item["whole_text"] = row.shown  # type: ignore[attr-defined]
    return item
