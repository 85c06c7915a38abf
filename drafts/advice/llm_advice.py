"""Lets a language model improve a draft's tags, synonyms and advice. It can name no article but a candidate."""

from collections.abc import Mapping
from typing import Any

from drafts.models import AdvisedAction, Confidence, Draft, DraftStatus, ModelHelp
from drafts.tags import suggestions
from knowledge.ai import chat
from knowledge.ai.endpoint import Unavailable
from knowledge.articles.serializers import distinct
from knowledge.concurrency.transactions import outside_transaction
from knowledge.models import Article
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import merchant_scope

TAGS_FORMAT = """"tags": {"problem": [...], "wording": [...], "product": [...]}
- tags: 5 to 10 short Chinese tags in all: the core problem, other ways to say it, and products or devices named."""
INSTRUCTIONS = f"""You sort a takeaway shop's notes into its knowledge base. Reply with one JSON object:
{{"action": "merge" | "new" | "split", "target": ..., "reason": ..., "confidence": "high" | "medium" | "low", "synonyms": [...], {TAGS_FORMAT}
- action: merge if a candidate is about the same question, split if the draft covers several unrelated ones, else new.
- target: for merge, that candidate's number; else null.
- reason: one sentence in Simplified Chinese.
- synonyms: up to six ways in which a customer would ask what the draft answers."""
REFINED_FIELDS = (
    "tags",
    "synonyms",
    "advised",
    "target_id",
    "reason",
    "sureness",
    "model_help",
    "model_failure",
)
MAX_SYNONYMS = 10
# How many characters the model is shown.
MAX_TEXT_SHOWN = 1500
MAX_CANDIDATE_SHOWN = 300


@outside_transaction()
def refine_and_save(draft: Draft, merchant: Merchant) -> None:
    """Have the model read a draft that waits for it, and save the result if the draft is still pending."""
    if draft.model_help != ModelHelp.WANTED:
        return
    ids = [candidate["id"] for candidate in draft.candidates if not candidate.get("is_other_thing")]
    with merchant_scope(merchant):
        articles = Article.objects.in_bulk(ids)
    candidates = dict(enumerate((articles[pk] for pk in ids if pk in articles), 1))
    shown = [
        {"number": number, "title": article.title, "text": article.content[:MAX_CANDIDATE_SHOWN]}
        for number, article in candidates.items()
    ]
    data = {"title": draft.title, "content": draft.content[:MAX_TEXT_SHOWN], "candidates": shown}
    try:
        answer = chat.request_object(INSTRUCTIONS, data, merchant, "draft")
    except Unavailable as error:
        answer = {}
        draft.model_failure = error.failure.name
    draft.model_help = ModelHelp.USED if _apply_answer(answer, draft, candidates) else ModelHelp.FAILED
    with merchant_scope(merchant):
        Draft.objects.filter(pk=draft.pk, fate=DraftStatus.PENDING).update(
            **{name: getattr(draft, name) for name in REFINED_FIELDS}
        )


def tags_in(answer: Mapping[str, Any]) -> suggestions.Tags | None:
    """Return the tags in a model's answer, or None when too few are usable."""
    offered = answer.get("tags")
    if not isinstance(offered, dict):
        return None
    tags = suggestions.within_limits({kind: chat.texts(offered.get(kind)) for kind in suggestions.QUOTAS})
    return tags if len(suggestions.flat(tags)) >= suggestions.FEWEST else None


def _apply_answer(answer: dict[str, Any], draft: Draft, candidates: dict[int, Article]) -> bool:
    """Copy a complete and valid answer onto the draft, without saving. Return whether it was one."""
    action = answer.get("action")
    tags = tags_in(answer)
    reasons = chat.texts([answer.get("reason")])
    by_number = {str(number): article for number, article in candidates.items()}
    target = by_number.get(str(answer.get("target")))
    is_complete = (
        tags and reasons and action in AdvisedAction.values and answer.get("confidence") in Confidence.values
    )
    if not is_complete or (action == AdvisedAction.MERGE and not target):
        return False
    draft.tags = tags
    draft.advised = str(action)
    draft.reason = reasons[0]
    draft.sureness = answer["confidence"]
    draft.target = target if action == AdvisedAction.MERGE else None
    draft.synonyms = distinct(chat.texts(answer.get("synonyms")) + draft.synonyms)[:MAX_SYNONYMS]
    return True
