"""Choosing which merchant to work in."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from knowledge.tenants.actors import Actor
from knowledge.tenants.admin.site import PageRequest, choose_merchant, show, site
from knowledge.tenants.models import Deed, Merchant
from knowledge.tenants.scope import inside

LISTED = 50


@site.route("merchants/", "switch")
def merchants(request: PageRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    found = Merchant.objects.all()
    if not request.user.is_operator:
        found = found.filter(pk__in=request.user.memberships.values("merchant"))
    found = found.filter(name__icontains=query) | found.filter(slug__icontains=query)
    return show(
        request, "tenants/switch.html", _("Choose a shop"), merchants=found.order_by("-pk")[:LISTED], q=query
    )


@site.route("merchants/<int:merchant_id>/enter/", "enter")
@require_POST
def enter(request: PageRequest, merchant_id: int) -> HttpResponse:
    memberships = request.user.memberships.filter(merchant=merchant_id)
    if request.user.is_operator and not memberships:
        merchant = get_object_or_404(Merchant, pk=merchant_id)
        with inside(merchant):
            Actor.operator(merchant, request.user).log(Deed.ENTERED)
    else:
        merchant = get_object_or_404(memberships).merchant
    choose_merchant(request, merchant)
    return redirect("admin:index")
