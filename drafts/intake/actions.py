"""Saves material as numbered drafts, each with its tags, candidates and advice."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from drafts.advice import audience, comparison, llm_advice, parts, things
from drafts.intake.material import Material
from drafts.models import AdvisedAction, Draft, DraftStatus, Kind, ModelHelp
from drafts.tags import suggestions
from knowledge.ai import chat
from knowledge.articles import editor_hints
from knowledge.articles.serializers import MAX_PHRASING, distinct
from knowledge.catalog import Catalog, get_catalog
from knowledge.changes import Progress
from knowledge.concurrency.transactions import outside_transaction
from knowledge.jobs import start_job
from knowledge.models import Article, Job
from knowledge.presets.topic_bank import Topic
from knowledge.search import Questions
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import Conflict, UserError
from knowledge.tenants.locks import advisory_lock
from knowledge.tenants.models import digest
from knowledge.tenants.scope import all_shops, merchant_scope
from knowledge.text.normalise import alphanumeric, normalise, words

MAX_BATCH = 500
MAX_SYNONYMS = 6
DEFAULT_TYPE = "运营"
_TYPE_WORDS = {
    "售后": "退[款货单钱]|赔|投诉|差评|售后|漏送|少送|送错|洒|补发|取消|故障|维修|异物",
    "产品": "口味|配料|食材|分量|份量|菜单|价格|新品|套餐|规格|做法|[辣甜]度?|过敏|元/|多少钱",
    "运营": "营业|配送|活动|优惠|会员|排班|库存|打烊|发票|骑手|打印机|接单|员工|流程",
    "行业": "行业|法规|监管|政策|趋势|国标|许可证|同行|平台规则|市场",
}


class Duplicate(Conflict):
    code = "duplicate"

    def __init__(self, original: Draft) -> None:
        super().__init__(_("The same draft is already waiting for review, as %s.") % original.number)


@outside_transaction()
def create(material: Material, *, by: Actor, force: bool = False) -> Draft:
    """Create one draft. This may wait for a language model."""
    by.require(Permission.EDIT)
    questions = Questions.prepared(by.merchant, comparison.texts_of(material.title, material.content))
    with merchant_scope(by.merchant):
        draft = _create_draft(material, by, questions, force=force)
    llm_advice.refine_and_save(draft, by.merchant)
    return draft


@transaction.atomic
def create_many(materials: Sequence[Material], *, by: Actor, force: bool = False) -> tuple[list[Draft], int]:
    """Create drafts, and return them with the number of duplicates skipped. A model reads them later, in a job."""
    by.require(Permission.EDIT)
    if len(materials) > MAX_BATCH:
        raise UserError(_("This would make more than %d drafts at once. Split it.") % MAX_BATCH)
    drafts = []
    for material in materials:
        try:
            drafts.append(_create_draft(material, by, Questions(), force=force))
        except Duplicate:
            continue
    if wanted := [draft.pk for draft in drafts if draft.model_help == ModelHelp.WANTED]:
        start_job("refine", by=by, arguments={"drafts": wanted})
    return drafts, len(materials) - len(drafts)


def refine_later(job: Job, by: Actor, progress: Progress) -> dict[str, Any]:
    """Run the "refine" job, in which a model reads those of the job's drafts that are still pending."""
    # An agent's chats become drafts too.
    by.require(Permission.SERVE if by.can(Permission.SERVE) else Permission.EDIT)
    with merchant_scope(by.merchant):
        drafts = list(Draft.objects.filter(pk__in=job.arguments["drafts"], fate=DraftStatus.PENDING))
    for done, draft in enumerate(drafts, 1):
        llm_advice.refine_and_save(draft, by.merchant)
        progress(done, len(drafts))
    return {}


def _create_draft(material: Material, by: Actor, questions: Questions, *, force: bool) -> Draft:
    draft = Draft(**asdict(material), author_name=by.name, day=timezone.localdate())
    draft.shop_id = draft.shop_id or by.own_shop_id()
    draft.digest = _digest_of(draft)
    advisory_lock("drafts", by.merchant.pk)
    duplicates = Draft.objects.filter(fate=DraftStatus.PENDING, digest=draft.digest, shop=draft.shop_id)
    if not force and (original := duplicates.first()):
        raise Duplicate(original)
    catalog = get_catalog(by.merchant)
    advise(draft, catalog, questions)
    _describe(draft, catalog)
    if not draft.model_help:
        draft.model_help = ModelHelp.WANTED if chat.is_available(by.merchant) else ""
    with all_shops():
        last_sequence = Draft.objects.filter(day=draft.day).aggregate(last=Max("sequence"))["last"] or 0
    draft.sequence = last_sequence + 1
    draft.save()
    return draft


def _digest_of(draft: Draft) -> str:
    """Return the digest by which duplicates are found. It ignores punctuation and spaces."""
    # Digits keep their punctuation: 3.5元 is not 35元.
    spellings = (
        re.sub(r"(?<!\d)[\W_]|[\W_](?!\d)", "", normalise(text)) or text
        for text in (draft.title, draft.content)
    )
    return digest("\n".join(spellings))


def advise(draft: Draft, catalog: Catalog, questions: Questions) -> None:
    """Set the draft's related articles and advice, without saving."""
    found = comparison.compare(draft.title, draft.content, catalog, draft.shop_id, questions)
    draft.related = [
        {
            "id": related.article.pk,
            "key": related.article.key,
            "title": related.article.title,
            "relevance": related.relevance,
            "reason": related.reason,
            "is_other_thing": related.is_other_thing,
        }
        for related in found.related
    ]
    draft.advised = found.advised
    draft.reason = found.reason
    draft.sureness = found.sureness
    draft.target_id = found.related[0].article.pk if found.advised == AdvisedAction.MERGE else None
    draft.stamp = catalog.stamp


def _describe(draft: Draft, catalog: Catalog) -> None:
    """Set the draft's type, category, tags and synonyms, without saving."""
    draft.type = draft.type or _guess_type(draft)
    # What staff told a customer is for customers, whatever it is about.
    draft.reads_as_internal = draft.kind != Kind.FAQ and audience.is_for_staff(draft.title, draft.content)
    topic = suggestions.topic_of(draft.title, draft.content)
    draft.category = _guess_category(draft, topic, catalog)
    draft.tags = suggestions.tags_for(draft.title, draft.content, draft.type, draft.category)
    if draft.reads_as_internal and draft.advised != AdvisedAction.SPLIT:
        draft.reason = _("This reads like a rule for staff. Keep it for them, and do not publish it.")
    draft.synonyms = _suggest_synonyms(draft, topic, catalog)


def _guess_type(draft: Draft) -> str:
    text = f"{draft.title} {draft.title} {draft.content}"  # The title counts double.
    counts = {name: len(re.findall(words, text)) for name, words in _TYPE_WORDS.items()}
    if not any(counts.values()):
        return DEFAULT_TYPE
    return max(counts, key=lambda name: counts[name])


def _guess_category(draft: Draft, topic: Topic | None, catalog: Catalog) -> str:
    """Return the merge target's category, or else the topic's, or else one whose name holds the draft's type."""
    position = catalog.index.position.get(draft.target_id or 0)
    inherited = None
    if position is not None:
        target = catalog.index.entries[position].article
        inherited = catalog.categories.get(target.category_id or 0)
    names = [category.name for category in catalog.categories.values()]
    offered = (
        inherited.name if inherited else "",
        topic.category if topic else "",
        *(name for name in names if draft.type in name),
    )
    return next((name for name in offered if name in names), "")


def _suggest_synonyms(draft: Draft, topic: Topic | None, catalog: Catalog) -> list[str]:
    """Return the questions in the draft, then wordings borrowed from its topic."""
    asked, _statements = parts.questions_and_statements(draft.content)
    borrowed = []
    if topic and _is_only_one_on(topic, draft, catalog):
        borrowed = editor_hints.suggestions(Article(title=draft.title, topics=[topic.id]), catalog)
    title_spelling = alphanumeric(normalise(draft.title))
    synonyms = [
        text
        for text in distinct([*asked, *borrowed])
        if len(text) <= MAX_PHRASING and alphanumeric(normalise(text)) != title_spelling
    ]
    return synonyms[:MAX_SYNONYMS]


def _is_only_one_on(topic: Topic, draft: Draft, catalog: Catalog) -> bool:
    """A topic's wordings would take questions from an article on that topic, or lead them to one dish of many."""
    is_taken = any(links.get(topic.id) == 1 for links in catalog.index.topics)
    is_row = topic.by_dish or things.names_a_thing(draft.title, draft.content)
    # 餐具消毒 is placed with 餐具, but does not answer 有餐具吗.
    known = normalise("".join([topic.name, *topic.titles, *topic.phrasings]))
    says_more = any(len(word) > 1 and word not in known for word in words(normalise(draft.title)))
    return not (is_taken or is_row or says_more or draft.is_for_staff)
