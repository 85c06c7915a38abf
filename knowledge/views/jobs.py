"""The button that cancels a background job."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from knowledge.jobs import cancel_job
from knowledge.models import Job
from knowledge.tenants.actors import Permission
from knowledge.tenants.exceptions import Conflict
from knowledge.web.decorators import merchant_action
from knowledge.web.site import PageRequest


@merchant_action(Permission.VIEW)
def cancel(request: PageRequest, job_id: int) -> HttpResponse:
    try:
        cancel_job(get_object_or_404(Job, pk=job_id), by=request.actor)
    except Conflict as conflict:
        messages.info(request, str(conflict))
    else:
        messages.success(request, _("Cancelled."))
    back = request.POST.get("back", "")
    is_local = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_local else "admin:index")
