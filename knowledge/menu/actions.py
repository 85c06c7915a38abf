"""The writes to dishes, shops' prices and stock."""

from collections.abc import Iterable, Sequence
from copy import copy

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.changes import Edit, Progress, ProposalResult, lock_knowledge, mark_changed, propose
from knowledge.models import ChangeSource, Dish, ShopPrices, SoldOut, Values
from knowledge.risk import ApprovalRules
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Shop
from knowledge.tenants.shops import open_shops
from knowledge.text.prices import Size


@transaction.atomic
def save_dishes(
    edits: Sequence[Edit],
    *,
    by: Actor,
    door: ChangeSource,
    reason: str = "",
    approved: bool = False,
    progress: Progress | None = None,
) -> ProposalResult:
    """Propose edits of dishes in two parts, so that a price never waits for the approval of an allergen."""
    by.require(Permission.EDIT)
    lock_knowledge(by.merchant)
    if approved:
        return propose(edits, by=by, door=door, reason=reason, approved=True, progress=progress)
    current = Dish.objects.in_bulk(
        [edit.target_id for edit in edits if edit.model is Dish and edit.target_id]
    )
    rules = ApprovalRules(by.merchant)
    ordinary = []
    guarded = []
    for edit in edits:
        if edit.model is not Dish:
            ordinary.append(edit)
            continue
        before = current.get(edit.target_id or 0)
        after = Dish.unsaved(edit.target_id, (before.values() if before else {}) | edit.values)
        risky = rules.risks_by_field(before, after)
        if "name" in risky:  # Without its name, there is no dish for the rest to apply to.
            ordinary.append(edit)
            continue
        values = {name: value for name, value in edit.values.items() if name not in risky}
        ordinary.append(Edit(Dish, values, edit.target_id, edit.base_version))
        if risky:
            guarded.append((after, {name: edit.values[name] for name in risky}))
    result = propose(ordinary, by=by, door=door, reason=reason, progress=progress)
    saved = {dish.identity: dish for dish in Dish.holders([after.identity for after, _values in guarded])}
    later = [Edit.of(saved[after.identity], **values) for after, values in guarded]
    result.waiting += propose(later, by=by, door=door, reason=reason).waiting
    return result


def shop_prices_edit(
    dish: Dish, shop_id: int, sizes: Iterable[Size], current: ShopPrices | None
) -> Edit | None:
    """Return the edit that gives a shop these prices for a dish of head office's, or None if it has no need of any."""
    usual = {size["name"]: size for size in dish.sizes}
    if unknown := [size["name"] for size in sizes if size["name"] not in usual]:
        raise UserError(
            _("“%(dish)s” has no size “%(size)s”. Only head office can add one.")
            % {"dish": dish, "size": unknown[0]}
        )
    values: Values = {"sizes": [size for size in sizes if size != usual[size["name"]]]}
    if current:
        return Edit.of(current, **values)
    return Edit(ShopPrices, values | {"dish_id": dish.pk, "shop_id": shop_id}) if values["sizes"] else None


@transaction.atomic
def set_sold_out(dish: Dish, sold_out: bool, *, by: Actor) -> list[Shop]:
    """Mark a dish as sold out until the business day ends, or as back, in each shop that the actor covers."""
    by.require(Permission.SERVE if by.can(Permission.SERVE) else Permission.EDIT)
    lock_knowledge(by.merchant, urgent=True)
    shops = [shop for shop in open_shops() if dish.shop_id in (None, shop.pk)]
    SoldOut.objects.filter(dish=dish, shop__in=shops).delete()
    if sold_out:
        SoldOut.objects.bulk_create(
            SoldOut(dish=dish, shop=shop, until=shop.clock.end_of(shop.clock.today())) for shop in shops
        )
    mark_changed(by.merchant)
    return shops


def confirm_prices(dishes: QuerySet[Dish], *, by: Actor) -> int:
    """Record that these dishes' prices are still right. That makes no new version."""
    by.require(Permission.EDIT)
    return dishes.filter(by.writable).update(checked_at=timezone.now())


def dishes_for(actor: Actor, dishes: Iterable[Dish] | None = None) -> list[Dish]:
    """Return these dishes, or the actor's whole menu, with the prices of the actor's shop in place of the usual."""
    shop_ids = actor.merchant.limited_to
    if dishes is None:
        owners = Q(shop=None) | Q(shop__in=shop_ids)
        dishes = Dish.objects.filter(owners, on_menu=True).order_by("pk")
    own = ShopPrices.objects.filter(shop__in=shop_ids if len(shop_ids) == 1 else [])
    prices = {row.dish_id: {size["name"]: size for size in row.sizes} for row in own}
    shown = [copy(dish) for dish in dishes]
    for dish in shown:
        dish.sizes = [prices.get(dish.pk, {}).get(size["name"], size) for size in dish.sizes]
    return shown
