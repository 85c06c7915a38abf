import io

import segno
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from knowledge.tenants.actions import switch_chat
from knowledge.tenants.actors import Right
from knowledge.tenants.shops import first_shop
from knowledge.views.import_export import download
from knowledge.views.team import public_address
from knowledge.web.site import MenuItem, PageRequest, show, site

TITLE = _("Customers' chat page")
site.menu.append(MenuItem(45, TITLE, "qr_code_2", "admin:chat_page", Right.APPROVE))


@site.page("chat-page/", "chat_page", Right.APPROVE)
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
        code.save(picture := io.BytesIO(), kind="png", scale=20)
        return download(picture.getvalue(), f"{shop.merchant.slug}-qr.png")
    is_local = any(f"//{host}" in link for host in ("127.0.0.1", "localhost"))
    return show(
        request,
        "support/chat_page.html",
        TITLE,
        shop=shop,
        link=link,
        picture=code.png_data_uri(scale=8),
        is_local=is_local,
    )
