"""Going through a template's answers."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from knowledge.changes import Edit, ProposalResult, approve, may_approve, propose
from knowledge.models import Article, Change, ChangeSource, State, Status
from knowledge.tenants.actors import Actor


def from_template() -> QuerySet[Article]:
    created = Change.objects.filter(kind="article", base_version=0, change_set__door=ChangeSource.TEMPLATE)
    return Article.objects.filter(pk__in=created.values("target_id"))


def unconfirmed() -> QuerySet[Article]:
    waiting = Change.objects.filter(kind="article", target_id=OuterRef("pk"), state=State.PENDING)
    return from_template().filter(~Exists(waiting), status=Status.DRAFT).order_by("pk")


@transaction.atomic
def confirm_answer(article: Article, base_version: int, *, by: Actor) -> ProposalResult:
    """Publish it as shown. The page shows the whole text, so where nobody else can approve, this is the confirmation."""
    outcome = propose(
        [Edit(Article, {"status": Status.PUBLISHED}, article.pk, base_version)],
        by=by,
        door=ChangeSource.ADMIN,
    )
    if outcome.waiting and may_approve(change_set := outcome.waiting[0].change_set, by):
        approve(change_set, by=by)
        return ProposalResult(applied=outcome.waiting)
    return outcome
