from django.utils.translation import gettext as _

from knowledge.tenants.models import Merchant, Shop
from knowledge.tenants.refusals import Refusal


class UnknownShop(Refusal):
    code = "unknown_shop"


def find_shop(merchant: Merchant, code: str | None) -> Shop:
    """The shop with this code. A merchant's only shop needs none."""
    shops = list((Shop.objects.filter(code=code) if code else Shop.objects.all())[:2])
    if not shops:
        raise UnknownShop(_("No shop has the code %s.") % code)
    if len(shops) > 1:
        raise UnknownShop(_("This merchant has several shops; name one in `shop`."))
    shops[0].merchant = merchant
    return shops[0]


def shop_or_head_office(merchant: Merchant, code: str) -> Shop:
    """Head office is an unsaved shop with no code: it has only the shared articles and facts."""
    return find_shop(merchant, code) if code or Shop.objects.count() == 1 else Shop(merchant=merchant)


def first_shop(merchant: Merchant) -> Shop:
    """The shop that previews speak for."""
    shop = Shop.objects.earliest("pk")
    shop.merchant = merchant
    return shop
