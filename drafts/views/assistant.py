from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from drafts import assistant
from knowledge.tenants.actors import Right
from knowledge.web.forms import Paragraph, posted
from knowledge.web.site import MenuItem, PageRequest, show, site

TITLE = _("Assistant")
EXAMPLES = [
    "配送费从3元改成4元",
    "下线所有国庆活动",
    "把满减活动延长7天",
    "给小龙虾加上夏季标签",
    "把发票移到订单与售后",
]

site.menu.append(MenuItem(57, TITLE, "auto_fix_high", "admin:assistant", Right.EDIT))


class Wish(forms.Form):
    request = Paragraph(label=_("What should change?"), max_length=assistant.MAX_REQUEST)


@site.page("assistant/", "assistant", Right.EDIT, in_transaction=False)
def wish(request: PageRequest) -> HttpResponse:
    form = Wish(posted(request))
    if form.is_valid():
        plan = assistant.plan(form.cleaned_data["request"], by=request.actor)
        if plan.change_set:
            return redirect("admin:change_set", plan.change_set.pk)
        form.add_error(None, " ".join(plan.remarks))
    intro = _("Say it in one sentence. You see every change first, and nothing happens until you approve.")
    return show(
        request,
        "drafts/assistant.html",
        TITLE,
        form=form,
        intro=intro,
        submit=_("Show me the changes"),
        examples=EXAMPLES,
    )
