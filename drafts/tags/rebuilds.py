"""Suggests tags again for the articles and documents whose text has changed. Tags that a person set stay."""

from dataclasses import asdict, dataclass, field
from typing import Any

from django.db.models import F
from django.utils.translation import gettext as _

from drafts.advice import llm_advice
from drafts.models import SuggestedTags
from drafts.tags import suggestions
from knowledge.ai import chat
from knowledge.articles.serializers import MAX_TAGS, distinct
from knowledge.changes import Edit, Progress, lock_knowledge, propose
from knowledge.concurrency.transactions import outside_transaction
from knowledge.models import Article, Change, ChangeSource, Document, Job, State, Status
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.models import Merchant, digest
from knowledge.tenants.scope import merchant_scope
from knowledge.text import markup

DEFAULT_LIMIT = 100
INSTRUCTIONS = f"You tag a takeaway shop's knowledge. Reply with one JSON object: {{{llm_advice.TAGS_FORMAT}"


@dataclass
class Summary:
    articles: int = 0
    documents: int = 0
    waiting: int = 0  # Of the articles, those that need approval.
    unchanged: int = 0
    left: int = 0  # Over the limit, or with an edit that waits for approval.
    without_model: int = 0  # The model's tags were unusable.
    tags: list[tuple[str, list[str]]] = field(default_factory=list)


def _digest(article: Article) -> str:
    return digest(repr([article.title, article.content, article.synonyms]))


@outside_transaction()
def rebuild(*, by: Actor, dry_run: bool, limit: int, progress: Progress) -> Summary:
    """Suggest tags for at most `limit` changed articles and documents, and save them unless it is a dry run."""
    by.require(Permission.EDIT)
    with merchant_scope(by.merchant):
        earlier = SuggestedTags.objects.in_bulk()
        # A new version would void an edit that waits for approval.
        waiting = Change.objects.filter(kind="article", state=State.PENDING, target_id__isnull=False)
        articles = list(Article.objects.exclude(status=Status.ARCHIVED).order_by("pk"))
        busy = set(waiting.values_list("target_id", flat=True))
        changed = [a for a in articles if a.pk not in earlier or earlier[a.pk].digest != _digest(a)]
        chosen = [article for article in changed if article.pk not in busy][:limit]
        readable = Document.objects.filter(error="")
        stale = list(readable.exclude(tagged_digest=F("digest")).order_by("pk").values_list("pk", flat=True))
        summary = Summary(unchanged=len(articles) - len(changed) + readable.count() - len(stale))
    document_ids = stale[: limit - len(chosen)]
    summary.left = len(changed) + len(stale) - len(chosen) - len(document_ids)

    def suggest(title: str, text: str) -> list[str]:
        tags = _suggest_tags(title, text, by.merchant, summary)
        summary.tags.append((title, tags))
        progress(len(summary.tags), len(chosen) + len(document_ids))
        return tags

    suggested = {article: suggest(article.title, article.content) for article in chosen}
    summary.articles = len(suggested)
    if suggested and not dry_run:
        with merchant_scope(by.merchant):
            summary.waiting = _save_article_tags(suggested, earlier, by)
    for document_id in document_ids:
        with merchant_scope(by.merchant):
            document = Document.objects.filter(pk=document_id).first()
        if document:
            tags = suggest(document.title, _opening_text(document))
            summary.documents += 1
            with merchant_scope(by.merchant):
                if not dry_run:
                    Document.objects.filter(pk=document_id).update(
                        suggested_tags=tags, tagged_digest=document.digest
                    )
    return summary


def _opening_text(document: Document) -> str:
    """Return the start of a document as plain text, without its front matter and comments."""
    _front_matter, body = markup.front_matter(document.text)
    return markup.plain(markup.as_seen(body)[: suggestions.MAX_READ])


def _suggest_tags(title: str, text: str, merchant: Merchant, summary: Summary) -> list[str]:
    """Return a model's tags, or else the rules' tags. A failure of the model is counted in the summary."""
    tags = None
    if chat.is_available(merchant):
        data = {"title": title, "text": text[: llm_advice.MAX_TEXT_SHOWN]}
        tags = llm_advice.tags_in(chat.ask_object(INSTRUCTIONS, data, merchant, "tags") or {})
        if tags is None:
            summary.without_model += 1
    return suggestions.flat(tags or suggestions.tags_for(title, text))


def _save_article_tags(
    suggested: dict[Article, list[str]], earlier: dict[int, SuggestedTags], by: Actor
) -> int:
    """Propose the tags of the articles that nobody edited meanwhile. Return how many wait for approval."""
    lock_knowledge(by.merchant)
    edits = []
    current = Article.objects.in_bulk([article.pk for article in suggested])
    for article, tags in suggested.items():
        if current[article.pk].version == article.version:
            suggested_before = earlier[article.pk].tags if article.pk in earlier else []
            manual = [tag for tag in article.tags if tag not in suggested_before]
            edits.append(Edit.of(article, tags=distinct(manual + tags)[:MAX_TAGS]))
            SuggestedTags(
                article=article, tags=[tag for tag in tags if tag not in manual], digest=_digest(article)
            ).save()
    result = propose(edits, by=by, door=ChangeSource.TAGS, reason=_("Suggested tags"))
    return len(result.waiting)


def work(job: Job, by: Actor, progress: Progress) -> dict[str, Any]:
    """Run the "tags" job."""
    return asdict(rebuild(by=by, progress=progress, **job.arguments))
