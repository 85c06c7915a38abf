from django.db import transaction
from django.utils.translation import gettext as _

from knowledge.actions.proposals import Edit, Outcome, propose
from knowledge.approval_rules import Rules
from knowledge.models import Article, Door, Notice, Values
from knowledge.search import Knowledge, Question, knowledge_of, search
from knowledge.search.notices import subject_of
from knowledge.search.wording import essence
from knowledge.tenants.actors import Actor
from knowledge.tenants.models import Shop
from knowledge.tenants.refusals import Refusal
from knowledge.tenants.shops import first_shop

STRONG_LINK = 0.5


def concerned_by(text: str, shop: Shop, knowledge: Knowledge) -> list[Article]:
    """The ordinary answers that name the same thing, share its topic, or would answer it."""
    (names, topic), rules = subject_of(text), Rules(shop.merchant)
    nearest = [result.article for result in search(Question(text), shop, knowledge).options[:1]]
    return [
        entry.article
        for entry, links in zip(knowledge.index.entries, knowledge.index.topics, strict=True)
        if entry.article.shop_id in (None, *shop.merchant.limited_to)
        and not rules.of_article(entry.article)
        and (
            links.get(topic or "", 0) >= STRONG_LINK
            or (entry.article in nearest and not topic)
            or any(
                name in essence(f"{entry.article} {knowledge.text_of(entry.article, shop)}") for name in names
            )
        )
    ]


@transaction.atomic
def post_notice(text: str, *, by: Actor) -> Outcome:
    """It lapses at the end of the business day."""
    shop_id, shop = by.own_shop_id(), first_shop(by.merchant)
    if shop_id and shop.closed_at:
        raise Refusal(_("The shop %s is closed.") % shop.code)
    clock = (shop if shop_id else by.merchant).clock
    articles = concerned_by(text, shop, knowledge_of(by.merchant))
    values: Values = {
        "text": text,
        "shop_id": shop_id,
        "articles": [article.pk for article in articles],
        "ends_at": clock.end_of(clock.today()),
    }
    twin = Notice.objects.filter(text=text, shop=shop_id, ends_at=values["ends_at"]).exists()
    return propose([] if twin else [Edit(Notice, values)], by=by, door=Door.ADMIN)


@transaction.atomic
def end_notice(notice: Notice, *, by: Actor) -> Outcome:
    return propose([Edit.of(notice, **notice.absence())], by=by, door=Door.ADMIN)
