"""The page that starts a job to suggest tags, and shows the latest one."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from drafts.tags.rebuilds import DEFAULT_LIMIT
from knowledge.jobs import start_job
from knowledge.models import Job
from knowledge.tenants.actors import Permission
from knowledge.web.decorators import merchant_page
from knowledge.web.forms import post_data
from knowledge.web.site import PageRequest, render_page


class RebuildForm(forms.Form):
    limit = forms.IntegerField(
        label=_("How many at most?"), min_value=1, max_value=5000, initial=DEFAULT_LIMIT
    )


@merchant_page(Permission.EDIT | Permission.HEAD_OFFICE)
def rebuild(request: PageRequest) -> HttpResponse:
    form = RebuildForm(post_data(request))
    job = Job.objects.filter(kind="tags").order_by("pk").last()
    if form.is_valid():
        if not (job and job.is_busy):
            start_job(
                "tags", by=request.actor, arguments=form.cleaned_data | {"dry_run": "dry_run" in request.POST}
            )
        return redirect(request.path)
    return render_page(
        request, "drafts/tags.html", _("Suggest tags"), form=form, job=job, back=reverse("admin:categories")
    )
