"""Lets a language model improve a draft's tags, synonyms and advice. It can name no article but a candidate."""

from collections.abc import Mapping
from typing import Any

from drafts.models import AdvisedAction, Confidence, Draft, DraftStatus, ModelHelp
from drafts.tags import suggestions
from knowledge.ai import chat
from knowledge.articles.serializers import distinct
from knowledge.concurrency.transactions import outside_transaction
from knowledge.models import Article
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import merchant_scope

TAGS_SHAPE = """"tags": {"problem": [...], "wording": [...], "product": [...]}
- tags: 5 to 10 short Chinese tags in all: the core problem, other ways to say it, and products or devices named."""
INSTRUCTIONS = f"""You sort a takeaway shop's notes into its knowledge base. Reply with one JSON object:
{{"action": "merge" | "new" | "split", "target": ..., "reason": ..., "confidence": "high" | "medium" | "low", "synonyms": [...], {TAGS_SHAPE}
- action: merge if a candidate is about the same question, split if the draft covers several unrelated ones, else new.
- target: for merge, that candidate's number; else null.
- reason: one sentence in Simplified Chinese.
- synonyms: up to six ways in which a customer would ask what the draft answers."""
CHANGED = ("tags", "synonyms", "advised", "target_id", "reason", "sureness", "model_help")


@outside_transaction()
def refine(draft: Draft, merchant: Merchant) -> None:

    if draft.model_help != ModelHelp.WANTED:
        return
    with merchant_scope(merchant):
        articles = Article.objects.in_bulk([candidate["id"] for candidate in draft.related[:3]])
    candidates = dict(enumerate((articles[c["id"]] for c in draft.related[:3] if c["id"] in articles), 1))
    shown = [{"number": n, "title": a.title, "text": a.content[:300]} for n, a in candidates.items()]
    data = {"title": draft.title, "content": draft.content[:1500], "candidates": shown}
    answer = chat.ask_object(INSTRUCTIONS, data, merchant, "draft") or {}
    draft.model_help = ModelHelp.USED if _take(answer, draft, candidates) else ModelHelp.FAILED
    with merchant_scope(merchant):
        Draft.objects.filter(pk=draft.pk, fate=DraftStatus.PENDING).update(
            **{name: getattr(draft, name) for name in CHANGED}
        )


def tags_in(answer: Mapping[str, Any]) -> suggestions.Tags | None:
    offered = answer.get("tags")
    if not isinstance(offered, dict):
        return None
    tags = suggestions.within_limits({kind: chat.texts(offered.get(kind)) for kind in suggestions.QUOTAS})
    return tags if len(suggestions.flat(tags)) >= suggestions.FEWEST else None


def _take(answer: dict[str, Any], draft: Draft, candidates: dict[int, Article]) -> bool:
    action, tags, reason = answer.get("action"), tags_in(answer), chat.texts([answer.get("reason")])
    target = next((a for number, a in candidates.items() if str(number) == str(answer.get("target"))), None)
    is_whole = (
        tags and reason and action in AdvisedAction.values and answer.get("confidence") in Confidence.values
    )
    if not is_whole or (action == AdvisedAction.MERGE and not target):
        return False
    draft.tags, draft.advised, draft.reason, draft.sureness = (
        tags,
        str(action),
        reason[0],
        answer["confidence"],
    )
    draft.target = target if action == AdvisedAction.MERGE else None
    draft.synonyms = distinct(chat.texts(answer.get("synonyms")) + draft.synonyms)[:10]
    return True
