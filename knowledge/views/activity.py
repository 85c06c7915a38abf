"""The activity log, which shows who did what."""

from django.utils.translation import gettext_lazy as _

from knowledge.tenants.actors import Permission
from knowledge.tenants.models import Activity
from knowledge.web.lists import CardList


class ActivityList(CardList):
    model = Activity
    permission = Permission.APPROVE | Permission.HEAD_OFFICE
    title = _("Activity log")
    change_list_template = "tenants/activity.html"
    search_fields = ["actor", "subject"]
    ordering = ["-pk"]
