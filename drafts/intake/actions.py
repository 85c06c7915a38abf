"""Takes material in as numbered drafts, each with its tags, candidates and advice."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from drafts.advice import comparison, llm_advice, parts
from drafts.intake.material import Material
from drafts.models import AdvisedAction, Draft, DraftStatus, ModelHelp
from drafts.tags import suggestions
from knowledge.ai import chat
from knowledge.articles import editor_hints
from knowledge.articles.serializers import MAX_PHRASING, distinct
from knowledge.catalog import Catalog, get_catalog
from knowledge.changes import Progress
from knowledge.concurrency.transactions import outside_transaction
from knowledge.jobs import start_job
from knowledge.models import Article, Job
from knowledge.search import Questions
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import Conflict, UserError
from knowledge.tenants.locks import advisory_lock
from knowledge.tenants.models import digest
from knowledge.tenants.scope import all_shops, merchant_scope
from knowledge.text.normalise import alphanumeric, normalise

MAX_BATCH = 500
SYNONYMS = 6
_TYPE_WORDS = {
    "售后": "退[款货单钱]|赔|投诉|差评|售后|漏送|少送|送错|洒|补发|取消|故障|维修|异物",
    "产品": "口味|配料|食材|分量|份量|菜单|价格|新品|套餐|规格|做法|[辣甜]度?|过敏|元/|多少钱",
    "运营": "营业|配送|活动|优惠|会员|排班|库存|打烊|发票|骑手|打印机|接单|员工|流程",
    "行业": "行业|法规|监管|政策|趋势|国标|许可证|同行|平台规则|市场",
}


class Duplicate(Conflict):
    code = "duplicate"

    def __init__(self, twin: Draft) -> None:
        super().__init__(_("The same draft is already waiting for review, as %s.") % twin.number)


@outside_transaction()
def create(material: Material, *, by: Actor, force: bool = False) -> Draft:
    """It may wait for a model."""
    by.require(Permission.EDIT)
    questions = Questions.prepared(by.merchant, comparison.texts_of(material.title, material.content))
    with merchant_scope(by.merchant):
        draft = _take(material, by, questions, force=force)
    llm_advice.refine(draft, by.merchant)
    return draft


@transaction.atomic
def create_many(materials: Sequence[Material], *, by: Actor, force: bool = False) -> tuple[list[Draft], int]:
    """Also returns how many were duplicates. A model reads them afterwards, in the background."""
    by.require(Permission.EDIT)
    if len(materials) > MAX_BATCH:
        raise UserError(_("This would make more than %d drafts at once. Split it.") % MAX_BATCH)
    drafts = []
    for material in materials:
        try:
            drafts.append(_take(material, by, Questions(), force=force))
        except Duplicate:
            continue
    if wanted := [draft.pk for draft in drafts if draft.model_help == ModelHelp.WANTED]:
        start_job("refine", by=by, arguments={"drafts": wanted})
    return drafts, len(materials) - len(drafts)


def refine_later(job: Job, by: Actor, progress: Progress) -> dict[str, Any]:
    by.require(
        Permission.SERVE if by.can(Permission.SERVE) else Permission.EDIT
    )  # An agent's chats become drafts too.
    with merchant_scope(by.merchant):
        drafts = list(Draft.objects.filter(pk__in=job.arguments["drafts"], fate=DraftStatus.PENDING))
    for done, draft in enumerate(drafts, 1):
        llm_advice.refine(draft, by.merchant)
        progress(done, len(drafts))
    return {}


def _take(material: Material, by: Actor, questions: Questions, *, force: bool) -> Draft:
    draft = Draft(**asdict(material), author_name=by.name, day=timezone.localdate())
    draft.shop_id = draft.shop_id or by.own_shop_id()
    # Digits keep their punctuation: 3.5元 is not 35元.
    spelling = (
        re.sub(r"(?<!\d)[\W_]|[\W_](?!\d)", "", normalise(text)) or text
        for text in (draft.title, draft.content)
    )
    draft.digest = digest("\n".join(spelling))
    advisory_lock("drafts", by.merchant.pk)
    twins = Draft.objects.filter(fate=DraftStatus.PENDING, digest=draft.digest, shop=draft.shop_id)
    if not force and (twin := twins.first()):
        raise Duplicate(twin)
    knowledge = get_catalog(by.merchant)
    advise(draft, knowledge, questions)
    _describe(draft, knowledge)
    draft.model_help = draft.model_help or (ModelHelp.WANTED if chat.is_available(by.merchant) else "")
    with all_shops():
        draft.sequence = 1 + (
            Draft.objects.filter(day=draft.day).aggregate(last=Max("sequence"))["last"] or 0
        )
    draft.save()
    return draft


def advise(draft: Draft, knowledge: Catalog, questions: Questions) -> None:
    found = comparison.compare(draft.title, draft.content, knowledge, draft.shop_id, questions)
    draft.related = [
        {
            "id": r.article.pk,
            "key": r.article.key,
            "title": r.article.title,
            "relevance": r.relevance,
            "reason": r.reason,
        }
        for r in found.related
    ]
    draft.advised, draft.reason, draft.sureness = found.advised, found.reason, found.sureness
    draft.target_id = found.related[0].article.pk if found.advised == AdvisedAction.MERGE else None
    draft.stamp = knowledge.stamp


def _describe(draft: Draft, knowledge: Catalog) -> None:
    text = f"{draft.title} {draft.title} {draft.content}"
    counts = {name: len(re.findall(words, text)) for name, words in _TYPE_WORDS.items()}
    draft.type = draft.type or (max(counts, key=counts.__getitem__) if any(counts.values()) else "运营")
    topic, target = (
        suggestions.topic_of(draft.title, draft.content),
        knowledge.index.position.get(draft.target_id or 0),
    )
    inherited = (
        None
        if target is None
        else knowledge.categories.get(knowledge.index.entries[target].article.category_id or 0)
    )
    names = [category.name for category in knowledge.categories.values()]
    offered = (
        inherited.name if inherited else "",
        topic.category if topic else "",
        *(n for n in names if draft.type in n),
    )
    draft.category = next((name for name in offered if name in names), "")
    draft.tags = suggestions.tags_for(draft.title, draft.content, draft.type, draft.category)
    asked = parts.questions_and_statements(draft.content)[0]
    borrowed = (
        editor_hints.suggestions(Article(title=draft.title, topics=[topic.id]), knowledge) if topic else []
    )
    draft.synonyms = [
        text
        for text in distinct([*asked, *borrowed])
        if len(text) <= MAX_PHRASING and alphanumeric(normalise(text)) != alphanumeric(normalise(draft.title))
    ][:SYNONYMS]
