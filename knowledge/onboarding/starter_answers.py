"""Lists the answers that came from a template, and confirms them one by one."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from knowledge.changes import Edit, ProposalResult, approve, may_approve, propose
from knowledge.models import Article, Change, ChangeSource, State, Status
from knowledge.tenants.actors import Actor


def from_template() -> QuerySet[Article]:
    """Return the articles that a template created."""
    created = Change.objects.filter(kind="article", base_version=0, change_set__door=ChangeSource.TEMPLATE)
    return Article.objects.filter(pk__in=created.values("target_id"))


def unconfirmed() -> QuerySet[Article]:
    """Return the template's articles that are still drafts and have no change waiting."""
    waiting = Change.objects.filter(kind="article", target_id=OuterRef("pk"), state=State.PENDING)
    return from_template().filter(~Exists(waiting), status=Status.DRAFT).order_by("pk")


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
