"""The rules for what a shop may do to head office's knowledge."""

import numpy as np
from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from knowledge.catalog import get_catalog
from knowledge.models import Article, Override, OverrideMode, Status, Versioned
from knowledge.risk import LOCKED, ApprovalReason, ApprovalRules
from knowledge.search import Question, rank
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import UserError

RESEMBLES_FROM = 0.5  # The search confidence from which two articles compete for a question.


def check(current: Versioned | None, proposed: Versioned, rules: ApprovalRules, by: Actor) -> None:
    """Raise if the actor may not write the row, or if it overrides an article that shops may not override."""
    for row in filter(None, (current, proposed)):
        if not by.may_write(row.shop_id):
            raise PermissionDenied(_("“%s” is head office's, so only head office can change it.") % row)
    if isinstance(proposed, Override) and proposed.use != OverrideMode.INHERITED:
        article = proposed.article
        if article.shop_id or article.status == Status.ARCHIVED:
            raise UserError(_("Only head office's current answers can have a shop's version."))
        if rules.is_locked(article):
            raise UserError(_("Head office has locked “%s”, so every shop uses its text.") % article)


def resemblances(proposed: Versioned, rules: ApprovalRules, by: Actor) -> list[ApprovalReason]:
    """Return an approval reason for each locked article whose questions a shop's own article would take."""
    if not (isinstance(proposed, Article) and proposed.shop_id and proposed.is_published):
        return []
    index = get_catalog(by.merchant).index
    shared = np.array([not entry.article.shop_id for entry in index.entries], bool)
    nearest = [
        result.article
        for phrasing in (proposed.title, *proposed.synonyms, proposed.content)
        for result in rank(index, Question(phrasing), shared, 1)
        if result.confidence >= RESEMBLES_FROM
    ]
    return [
        ApprovalReason(LOCKED, article.title)
        for article in dict.fromkeys(nearest)
        if rules.is_locked(article)
    ]
