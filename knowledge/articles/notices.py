from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.catalog import Catalog, get_catalog, search, subject_of
from knowledge.changes import Edit, ProposalResult, lock_knowledge, propose
from knowledge.models import Article, ChangeSource, Notice, Values
from knowledge.search import Question, canonical_text
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Shop
from knowledge.tenants.shops import first_shop

STRONG_LINK = 0.5
LONGEST = timedelta(days=90)


def concerned_by(text: str, shop: Shop, knowledge: Catalog) -> list[Article]:
    """The ordinary answers that name the same thing, share its topic, or would answer it."""
    names, topic = subject_of(text)
    nearest = [result.article for result in search(Question(text), shop, knowledge).options[:1]]
    return [
        entry.article
        for entry, links in zip(knowledge.index.entries, knowledge.index.topics, strict=True)
        if entry.article.shop_id in (None, *shop.merchant.limited_to)
        and (
            links.get(topic or "", 0) >= STRONG_LINK
            or (entry.article in nearest and not topic)
            or any(
                name in canonical_text(f"{entry.article} {knowledge.text_of(entry.article, shop)}")
                for name in names
            )
        )
        and not knowledge.is_high_risk(entry.article)
    ]


@transaction.atomic
def post_notice(
    text: str,
    *,
    by: Actor,
    door: ChangeSource = ChangeSource.ADMIN,
    ends_at: datetime | None = None,
    articles: list[int] | None = None,
) -> ProposalResult:
    """Unless told otherwise, it lapses with the business day and is added to the answers that it concerns."""
    by.require(Permission.EDIT)
    lock_knowledge(by.merchant)
    shop_id = by.own_shop_id()
    shop = first_shop(by.merchant)
    if shop_id and shop.closed_at:
        raise UserError(_("The shop %s is closed.") % shop.code)
    clock = (shop if shop_id else by.merchant).clock
    ends_at = ends_at or clock.end_of(clock.today())
    if ends_at <= timezone.now():
        raise UserError(_("The end has already passed."))
    _check_length(ends_at, by)
    if articles is None:
        articles = [article.pk for article in concerned_by(text, shop, get_catalog(by.merchant))]
    values: Values = {"text": text, "shop_id": shop_id, "articles": articles, "ends_at": ends_at}
    is_repeated = Notice.objects.filter(text=text, shop=shop_id, ends_at=ends_at).exists()
    return propose([] if is_repeated else [Edit(Notice, values)], by=by, door=door)


@transaction.atomic
def edit_notice(
    notice: Notice, values: Values, base_version: int, *, by: Actor, door: ChangeSource
) -> ProposalResult:
    _check_length(values.get("ends_at", notice.ends_at), by)
    return propose([Edit(Notice, values, notice.pk, base_version)], by=by, door=door)


@transaction.atomic
def end_notice(notice: Notice, *, by: Actor, door: ChangeSource = ChangeSource.ADMIN) -> ProposalResult:
    return propose([Edit.of(notice, **notice.absence())], by=by, door=door)


def _check_length(ends_at: datetime, by: Actor) -> None:
    clock = by.merchant.clock
    if ends_at > clock.end_of(clock.today() + LONGEST):
        raise UserError(_("A notice lasts 90 days at most. For longer, write an answer."))
