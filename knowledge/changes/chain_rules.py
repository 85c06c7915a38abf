"""What a shop may do to head office's knowledge."""

import numpy as np
from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from knowledge.models import Article, Override, Status, Use, Versioned
from knowledge.risk.rules import LOCKED, Risk, Rules
from knowledge.search import Question, knowledge_of, rank
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import Refusal

RESEMBLES_FROM = 0.5


def check(current: Versioned | None, proposed: Versioned, rules: Rules, by: Actor) -> None:
    for row in filter(None, (current, proposed)):
        if not by.may_write(row.shop_id):
            raise PermissionDenied(_("“%s” is head office's, so only head office can change it.") % row)
    if isinstance(proposed, Override) and proposed.use != Use.INHERITED:
        article = proposed.article
        if article.shop_id or article.status == Status.ARCHIVED:
            raise Refusal(_("Only head office's current answers can have a shop's version."))
        if rules.is_locked(article):
            raise Refusal(_("Head office has locked “%s”, so every shop uses its text.") % article)


def resemblances(proposed: Versioned, rules: Rules, by: Actor) -> list[Risk]:
    """The locked articles whose questions a shop's own article would take."""
    if not (isinstance(proposed, Article) and proposed.shop_id and proposed.is_published):
        return []
    index = knowledge_of(by.merchant).index
    shared = np.array([not entry.article.shop_id for entry in index.entries], bool)
    nearest = [
        result.article
        for phrasing in (proposed.title, *proposed.synonyms, proposed.content)
        for result in rank(index, Question(phrasing), shared, 1)
        if result.confidence >= RESEMBLES_FROM
    ]
    return [Risk(LOCKED, article.title) for article in dict.fromkeys(nearest) if rules.is_locked(article)]
