from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from drafts.tags.rebuilds import DEFAULT_LIMIT
from knowledge.jobs import runner
from knowledge.models import Job
from knowledge.tenants.actors import Right
from knowledge.web.forms import posted
from knowledge.web.site import PageRequest, show, site


class Rebuild(forms.Form):
    limit = forms.IntegerField(
        label=_("How many at most?"), min_value=1, max_value=5000, initial=DEFAULT_LIMIT
    )


@site.page("categories/tags/", "tags", Right.EDIT | Right.HEAD_OFFICE)
def rebuild(request: PageRequest) -> HttpResponse:
    form, job = Rebuild(posted(request)), Job.objects.filter(kind="tags").order_by("pk").last()
    if form.is_valid():
        if not (job and job.is_busy):
            runner.start(
                "tags", by=request.actor, arguments=form.cleaned_data | {"dry_run": "dry_run" in request.POST}
            )
        return redirect(request.path)
    return show(
        request, "drafts/tags.html", _("Suggest tags"), form=form, job=job, back=reverse("admin:categories")
    )
