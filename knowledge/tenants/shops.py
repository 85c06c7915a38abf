"""Finding, adding and closing a merchant's shops."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.locks import advisory_lock, giving_way
from knowledge.tenants.models import ActivityType, ApiKey, Merchant, Shop


class UnknownShop(UserError):
    code = "unknown_shop"


def open_shops() -> QuerySet[Shop]:
    return Shop.objects.filter(closed_at=None).order_by("code")


def find_shop(merchant: Merchant, code: str | None, *, even_closed: bool = False) -> Shop:
    """The shop with this code. Where only one is in view, it needs none."""
    shops = list((Shop.objects.filter(code=code) if code else Shop.objects.filter(closed_at=None))[:2])
    if not shops:
        raise UnknownShop(_("No shop has the code %s.") % code)
    if len(shops) > 1:
        raise UnknownShop(_("This merchant has several shops; name one in `shop`."))
    if shops[0].closed_at and not even_closed:
        raise UnknownShop(_("The shop %s is closed.") % code)
    shops[0].merchant = merchant
    return shops[0]


def shop_or_head_office(merchant: Merchant, code: str) -> Shop:
    """Head office is an unsaved shop with no code: it has only the shared articles and facts."""
    return find_shop(merchant, code) if code or open_shops().count() == 1 else Shop(merchant=merchant)


def first_shop(merchant: Merchant, pk: int | None = None) -> Shop:
    """The shop that previews speak for."""
    shop = Shop.objects.filter(**{"pk": pk} if pk else {}).earliest("-closed_at", "pk")
    shop.merchant = merchant
    return shop


def check_shop(shop: Shop) -> None:
    try:
        shop.clean_fields(exclude=["merchant"])
    except ValidationError as error:
        labels = {field.name: field.verbose_name for field in Shop._meta.fields}
        raise UserError(
            " ".join(f"{labels[name]}: {causes[0]}" for name, causes in error.message_dict.items())
        ) from error


@transaction.atomic
def save_shops(shops: list[Shop], *, by: Actor) -> None:
    by.require(Permission.SHOPS)
    advisory_lock("shops", by.merchant.pk)
    for shop in giving_way(shops):
        check_shop(shop)
        if Shop.objects.filter(code=shop.code).exclude(pk=shop.pk).exists():
            raise UserError(_("“%s” already exists.") % shop.code)
        shop.save()
    if shops:
        by.log(
            ActivityType.SHOPS_SAVED, "、".join(shop.code for shop in shops[:20]) + "…" * (len(shops) > 20)
        )
    if not by.merchant.is_chain and Shop.objects.count() > 1:
        by.merchant.is_chain = True
        by.merchant.save(update_fields=["is_chain"])


@transaction.atomic
def set_closed(shop: Shop, closed: bool, *, by: Actor) -> None:
    """Its history stays. Its keys are revoked, and opening it again does not bring them back."""
    by.require(Permission.OWN)
    advisory_lock("shops", by.merchant.pk)
    if closed and not open_shops().exclude(pk=shop.pk).exists():
        raise UserError(_("The last shop cannot be closed. Pause the bot instead."))
    shop.closed_at, shop.has_chat = timezone.now() if closed else None, shop.has_chat and not closed
    shop.save(update_fields=["closed_at", "has_chat"])
    if closed:
        ApiKey.objects.filter(shop=shop, revoked_at=None).update(revoked_at=shop.closed_at)
    by.log(ActivityType.SHOP_CLOSED if closed else ActivityType.SHOP_REOPENED, shop)
