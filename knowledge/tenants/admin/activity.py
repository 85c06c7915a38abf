from django.utils.translation import gettext_lazy as _

from knowledge.tenants.actors import Right
from knowledge.tenants.admin.lists import CardList, card_list
from knowledge.tenants.admin.site import MenuItem, site
from knowledge.tenants.models import Activity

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
