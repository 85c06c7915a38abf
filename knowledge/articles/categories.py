"""Writes to the category tree and the risk words. Loosening either is for owners, and logged."""

from django.db import transaction
from django.utils.translation import gettext as _

from knowledge.articles.serializers import distinct
from knowledge.changes import lock_knowledge, mark_changed
from knowledge.models import Article, Category, Change, State
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import ActivityType
from knowledge.text.normalise import alphanumeric, normalise

MAX_RISK_WORDS = 200
MAX_RISK_WORD_LENGTH = 50
HIGH_RISK_NAME_PARTS = ("食品安全", "食安", "过敏")


@transaction.atomic
def save_category(category: Category, *, by: Actor) -> Category:
    _check_and_save(category, by)
    mark_changed(by.merchant)
    return category


def _check_and_save(category: Category, by: Actor) -> None:
    by.require(Permission.EDIT | Permission.HEAD_OFFICE)
    lock_knowledge(by.merchant)
    if Category.objects.filter(name=category.name).exclude(pk=category.pk).exists():
        raise UserError(_("There already is a category called “%s”.") % category.name)
    if _is_nested_too_deep(category):
        raise UserError(_("Categories have two levels at most."))
    old = Category.objects.filter(pk=category.pk).first()
    if old and old.is_high_risk and not category.is_high_risk:
        by.require(Permission.OWN)
        by.log(ActivityType.CATEGORY_LOOSENED, category)
    else:
        by.log(ActivityType.CATEGORY_SAVED, category)
    category.save()


def _is_nested_too_deep(category: Category) -> bool:
    parent = category.parent
    if not parent:
        return False
    if parent.parent_id or parent == category:
        return True
    return bool(category.pk) and category.children.exists()


@transaction.atomic(savepoint=False)
def get_or_create_category(name: str, parent_name: str | None = None, *, by: Actor) -> Category:
    """Find a category, creating it when a file or an API call names a new one."""
    if found := Category.objects.filter(name=name).first():
        return found
    lock_knowledge(by.merchant)
    if found := Category.objects.filter(name=name).first():  # Made while we waited.
        return found
    category = Category(name=name, high_risk=any(part in normalise(name) for part in HIGH_RISK_NAME_PARTS))
    if parent_name and parent_name != name:
        parent = get_or_create_category(parent_name, by=by)
        category.parent = parent
        category.review_days = parent.review_days
        category.review_dated = parent.review_dated
    # The article that goes into it marks the change. Doing so here would lock the merchant's row
    # for the rest of an import.
    _check_and_save(category, by)
    return category


@transaction.atomic
def delete_category(category: Category, *, by: Actor) -> None:
    by.require(Permission.OWN if category.high_risk else (Permission.EDIT | Permission.HEAD_OFFICE))
    lock_knowledge(by.merchant)
    if (
        category.children.exists()
        or Article.objects.filter(category=category).exists()
        or Change.objects.filter(state=State.PENDING, after__category_id=category.pk).exists()
    ):
        raise UserError(_("Move this category's answers and sub-categories elsewhere first."))
    by.log(ActivityType.CATEGORY_DELETED, category)
    category.delete()
    mark_changed(by.merchant)


@transaction.atomic
def set_risk_words(words: list[str], *, by: Actor) -> None:
    by.require(Permission.APPROVE | Permission.HEAD_OFFICE)
    lock_knowledge(by.merchant)
    words = distinct([word.strip() for word in words])
    _check_risk_words(words)
    if removed := [word for word in by.merchant.risk_words if word not in words]:
        by.require(Permission.OWN)
        by.log(ActivityType.RISK_WORDS_REMOVED, "、".join(removed))
    if added := [word for word in words if word not in by.merchant.risk_words]:
        by.log(ActivityType.RISK_WORDS_ADDED, "、".join(added))
    by.merchant.risk_words = words
    by.merchant.save(update_fields=["risk_words"])
    mark_changed(by.merchant)  # They decide what is locked.


def _check_risk_words(words: list[str]) -> None:
    if len(words) > MAX_RISK_WORDS:
        raise UserError(_("Keep to %d risk words.") % MAX_RISK_WORDS)
    for word in words:
        if len(word) > MAX_RISK_WORD_LENGTH or not alphanumeric(normalise(word)):
            message = _("“%s” cannot be a risk word: use 1 to 50 letters or characters.")
            raise UserError(message % word[:MAX_RISK_WORD_LENGTH])
