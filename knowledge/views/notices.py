from datetime import timedelta
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from knowledge.articles.notices import LONGEST, edit_notice, end_notice, post_notice
from knowledge.models import Article, Door, Notice, Status
from knowledge.tenants.actors import Right
from knowledge.views.history import history
from knowledge.views.results import report
from knowledge.web.forms import DateInput, posted, refusals_shown_on
from knowledge.web.site import MenuItem, PageRequest, show, site

TITLE = _("Today's notices")
site.menu.append(MenuItem(35, TITLE, "campaign", "admin:notices", Right.VIEW))


class NewNotice(forms.Form):
    text = forms.CharField(label=_("What should customers know today?"), max_length=200)


class NoticeForm(NewNotice):
    last_day = forms.DateField(label=_("Last day"), widget=DateInput)
    articles = forms.TypedMultipleChoiceField(
        label=_("Add it to these answers (none ticked means all)"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    base_version = forms.IntegerField(widget=forms.HiddenInput)

    def clean_last_day(self) -> Any:
        day = self.cleaned_data["last_day"]
        if abs(day - timezone.localdate()) > LONGEST:
            raise forms.ValidationError(_("A notice lasts 90 days at most. For longer, write an answer."))
        return day


@site.page("notices/", "notices", Right.VIEW, post=Right.EDIT)
def overview(request: PageRequest) -> HttpResponse:
    if len(request.actor.merchant.limited_to) > 1:
        return redirect("admin:choose_shop")
    form = NewNotice(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            outcome = post_notice(form.cleaned_data["text"], by=request.actor)
            return report(request, outcome, reverse("admin:notices"))
    now = timezone.now()
    current: list[Any] = list(Notice.objects.filter(ends_at__gt=now).order_by("-pk"))
    for notice in current:
        notice.titles = Article.objects.filter(pk__in=notice.articles).values_list("title", flat=True)
    earlier = Notice.objects.filter(ends_at__lte=now).order_by("-pk").values_list("text", flat=True)[:30]
    return show(
        request,
        "knowledge/notices.html",
        TITLE,
        form=form,
        current=current,
        earlier=list(dict.fromkeys(earlier))[:6],
    )


@site.page("notices/<int:notice_id>/", "notice", Right.EDIT)
def edit(request: PageRequest, notice_id: int) -> HttpResponse:
    notice, clock, back = (
        get_object_or_404(Notice, pk=notice_id),
        request.actor.merchant.clock,
        reverse("admin:notices"),
    )
    if "end" in request.POST:
        return report(request, end_notice(notice, by=request.actor), back)
    last_day = clock.date_of(notice.ends_at - timedelta(seconds=1))
    form = NoticeForm(
        posted(request), initial=notice.values() | {"last_day": last_day, "base_version": notice.version}
    )
    published = Article.objects.filter(status=Status.PUBLISHED).order_by("pk").values_list("pk", "title")
    form.fields["articles"].choices = sorted(published, key=lambda row: row[0] not in notice.articles)  # type: ignore[attr-defined]
    if form.is_valid():
        with refusals_shown_on(form):
            values = form.cleaned_data | {"ends_at": clock.end_of(form.cleaned_data["last_day"])}
            outcome = edit_notice(
                notice, values, form.cleaned_data["base_version"], by=request.actor, door=Door.ADMIN
            )
            return report(request, outcome, back)
    return show(request, "knowledge/notice.html", notice, form=form, notice=notice, back=back)


@site.page("notices/<int:notice_id>/history/", "notice_history", Right.VIEW, post=Right.EDIT)
def notice_history(request: PageRequest, notice_id: int) -> HttpResponse:
    return history(request, get_object_or_404(Notice, pk=notice_id), reverse("admin:notices"))
