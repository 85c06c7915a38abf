from django.utils.translation import gettext_lazy as _

from knowledge.tenants.actors import Right
from knowledge.tenants.models import Activity
from knowledge.web.lists import CardList, card_list
from knowledge.web.site import MenuItem, site

site.menu.append(
    MenuItem(90, _("Activity log"), "receipt_long", "admin:activity", Right.APPROVE | Right.HEAD_OFFICE)
)


@card_list(Activity, "activity/", "activity")
class ActivityList(CardList):
    right = Right.APPROVE | Right.HEAD_OFFICE
    title = _("Activity log")
    change_list_template = "tenants/activity.html"
    search_fields = ["actor", "subject"]
    ordering = ["-pk"]
