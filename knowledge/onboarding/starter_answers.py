"""Lists the answers that came from a template, and confirms them: the ordinary together, the risky singly."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from knowledge.changes import Edit, ProposalResult, approve, may_approve, propose
from knowledge.models import Article, Change, ChangeSource, State, Status
from knowledge.presets.starters import templates
from knowledge.risk import ApprovalRules
from knowledge.tenants.actors import Actor
from knowledge.tenants.models import Merchant


def from_template() -> QuerySet[Article]:
    """Return the articles that a template created."""
    created = Change.objects.filter(kind="article", base_version=0, change_set__door=ChangeSource.TEMPLATE)
    return Article.objects.filter(pk__in=created.values("target_id"))


def unconfirmed() -> QuerySet[Article]:
    """Return the template's articles that are still drafts and have no change waiting."""
    waiting = Change.objects.filter(kind="article", target_id=OuterRef("pk"), state=State.PENDING)
    return from_template().filter(~Exists(waiting), status=Status.DRAFT).order_by("pk")


def as_the_template_wrote() -> list[Article]:
    """Return the template's articles whose text and wordings the merchant has not changed."""
    written = [
        (fields["content"], fields["synonyms"])
        for template in templates().values()
        for fields in template.articles
    ]
    return [article for article in from_template() if (article.content, article.synonyms) in written]


def split_by_risk(merchant: Merchant) -> tuple[list[Article], list[Article]]:
    """Return the unconfirmed answers that are ordinary, and those that need approval."""
    rules = ApprovalRules(merchant)
    articles = list(unconfirmed())
    risky = [article for article in articles if rules.of_article(article)]
    return [article for article in articles if article not in risky], risky


def last_decided() -> Article | None:
    return from_template().exclude(status=Status.DRAFT).order_by("updated_at").last()


@transaction.atomic
def confirm_together(shown_ids: list[int], ticked_ids: list[int], *, by: Actor) -> ProposalResult:
    """Publish the ticked answers, and put away the others that were shown."""
    edits = [
        Edit.of(article, status=Status.PUBLISHED if article.pk in ticked_ids else Status.ARCHIVED)
        for article in unconfirmed().filter(pk__in=shown_ids)
    ]
    return propose(edits, by=by, door=ChangeSource.ADMIN)


@transaction.atomic
def confirm_answer(article: Article, base_version: int, *, by: Actor) -> ProposalResult:
    """Publish a starter answer as it was shown.

    The page shows the whole text, so where nobody else can approve, this counts as the approval.
    """
    edit = Edit(Article, {"status": Status.PUBLISHED}, article.pk, base_version)
    result = propose([edit], by=by, door=ChangeSource.ADMIN)
    if not result.waiting:
        return result
    change_set = result.waiting[0].change_set
    if not may_approve(change_set, by):
        return result
    approve(change_set, by=by)
    return ProposalResult(applied=result.waiting)
