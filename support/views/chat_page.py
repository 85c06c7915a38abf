"""The page where staff switch a shop's public chat on or off, and get its link and QR code."""

import io

import segno
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from knowledge.tenants.actions import switch_chat
from knowledge.tenants.actors import Permission
from knowledge.tenants.shops import first_shop
from knowledge.views.import_export import download
from knowledge.views.team import public_address
from knowledge.web.decorators import merchant_page
from knowledge.web.site import PageRequest, render_page
from support.channels import poster

TITLE = _("Customers' chat page")
PRINT_SCALE = 20  # Pixels to one square of the QR code.


@merchant_page(Permission.APPROVE)
def chat_page(request: PageRequest) -> HttpResponse:
    if request.actor.merchant.is_chain and len(request.actor.merchant.limited_to) != 1:
        messages.info(
            request, _("Each shop has a chat page of its own. Choose a shop, and open this page again.")
        )
        return redirect("admin:choose_shop")
    shop = first_shop(request.actor.merchant)
    if request.method == "POST":
        switch_chat(shop, "on" in request.POST, by=request.actor)
        return redirect(request.path)
    link = public_address(request, reverse("chat", args=[shop.merchant.slug, shop.pk]))
    code = segno.make_qr(link, error="m")
    if "download" in request.GET:
        picture = io.BytesIO()
        code.save(picture, kind="png", scale=PRINT_SCALE)
        return download(picture.getvalue(), f"{shop.merchant.slug}-qr.png")
    if "poster" in request.GET:
        name = f"{shop.merchant} · {shop}" if shop.merchant.is_chain else shop.name
        drawn = poster.draw(
            name, link, str(_("Questions? Scan and ask")), str(_("The menu, prices, delivery and your order"))
        )
        return HttpResponse(drawn, content_type="image/png")
    is_local = any(f"//{host}" in link for host in ("127.0.0.1", "localhost"))
    return render_page(
        request,
        "support/chat_page.html",
        TITLE,
        shop=shop,
        link=link,
        is_local=is_local,
    )
