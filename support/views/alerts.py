from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from knowledge.tenants.actors import Right
from knowledge.tenants.exceptions import Refusal
from knowledge.tenants.scope import inside
from knowledge.web.forms import posted, refusals_shown_on, with_shop_choice
from knowledge.web.site import MenuItem, PageRequest, show, site
from support.alerts import outbound
from support.alerts.channels import add_channel, remove_channel, send_test
from support.models import AlertChannel, Delivery, Service

TITLE = _("Alerts")
site.menu.append(MenuItem(50, TITLE, "notifications", "admin:alerts", Right.OWN))


class ChannelForm(forms.Form):
    service = forms.TypedChoiceField(label=_("Where to?"), choices=Service.choices, coerce=Service)
    url = forms.CharField(
        label=_("The robot's address"),
        max_length=1000,
        help_text=_("In the group's settings, add a robot and copy its address."),
    )
    secret = forms.CharField(label=_("Signing secret, if it has one"), max_length=200, required=False)

    fault = ""

    def look_up_address(self, merchant_id: int) -> None:
        """Call it outside any transaction: it waits for DNS."""
        try:
            if url := self.data.get("url", "").strip()[:1000]:
                outbound.checked(url, merchant_id)
        except Refusal as refusal:
            self.fault = str(refusal)

    def clean_url(self) -> str:
        if self.fault:
            raise forms.ValidationError(self.fault)
        return self.cleaned_data["url"]


@site.page("alerts/", "alerts", Right.OWN, in_transaction=False)
def overview(request: PageRequest) -> HttpResponse:
    form = with_shop_choice(ChannelForm(posted(request)), request.actor.merchant)
    form.look_up_address(request.actor.merchant.pk)
    with inside(request.actor.merchant):
        if form.is_valid():
            with refusals_shown_on(form):
                channel = add_channel(**form.cleaned_data, by=request.actor)
                if channel.secret == form.cleaned_data["secret"]:
                    return redirect("admin:alerts")
                hint = _("Your system checks each alert's signature with this secret. It is shown only once.")
                return show(
                    request,
                    "web/secret.html",
                    TITLE,
                    secret=channel.secret,
                    hint=hint,
                    back=reverse("admin:alerts"),
                )
        log = Delivery.objects.select_related("channel").order_by("-pk")[:30]
        return show(
            request,
            "support/alerts.html",
            TITLE,
            form=form,
            channels=AlertChannel.objects.order_by("pk"),
            log=log,
        )


@site.button("alerts/<int:channel_id>/", "alert_channel", Right.OWN)
def one_channel(request: PageRequest, channel_id: int) -> HttpResponse:
    channel = get_object_or_404(AlertChannel, pk=channel_id)
    if "remove" in request.POST:
        remove_channel(channel, by=request.actor)
    else:
        send_test(channel, by=request.actor)
        messages.success(request, _("A test is on its way. Look in the group."))
    return redirect("admin:alerts")
