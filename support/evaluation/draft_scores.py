"""Scores the advice on drafts."""

from typing import Any

from drafts.advice import comparison
from drafts.models import AdvisedAction, Confidence
from knowledge.catalog import get_catalog
from knowledge.search import Questions
from knowledge.tenants.models import Shop
from support.evaluation.answer_scores import share
from support.evaluation.labelled import LabelledDraft


def measures(drafts: list[LabelledDraft], shop: Shop, questions: Questions) -> dict[str, Any]:
    """Return how often the advice to merge or to add is right, overall and at each level of confidence."""
    catalog = get_catalog(shop.merchant)
    trials = []
    for draft in drafts:
        found = comparison.compare(draft.title, draft.content, catalog, None, questions)
        if draft.expect:
            is_right = found.advised == AdvisedAction.MERGE and found.related[0].article.key in draft.expect
        else:
            is_right = found.advised == AdvisedAction.NEW
        trials.append((found.sureness, is_right))
    scores: dict[str, Any] = {
        "drafts": len(drafts),
        "advice_right": share(is_right for _confidence, is_right in trials),
    }
    for level in Confidence:
        of_level = [is_right for confidence, is_right in trials if confidence == level]
        scores[f"advice_{level}"] = len(of_level)
        scores[f"advice_{level}_right"] = share(of_level)
    return scores
