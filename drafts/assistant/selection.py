"""Which articles a few words mean: 所有国庆活动, 配送费."""

import re

from django.utils.translation import gettext as _

from drafts.tags.suggestions import topic_of
from knowledge.models import Article, Status
from knowledge.search import standardise
from knowledge.tenants.scope import current_shop_id
from knowledge.text.normalise import alphanumeric, normalise, words

_PADDING = re.compile(
    "^(?:所有|全部|全店)的?|(?:跟|和|与|关于)(?=.+[相有]关)|^关于|(?:[相有]关)?的?(?:问答|回答|文章|内容|条目|知识|规则|分类[下里]?的?)?(?:都|全部|全都)?$"
)
_PROMOTION = re.compile("活动|优惠|促销|满.{0,4}减|[打\\d]折|特价|券|赠|[买就]送|送.{0,2}[份瓶杯只]")
QUOTES = "“”\"'「」《》【】‘’ "


def spelled(text: str) -> str:
    return alphanumeric(standardise(normalise(text)))


def subject_in(text: str) -> str:
    return _PADDING.sub("", text.strip(QUOTES)).strip(QUOTES)


def mentions(text: str, subject: str) -> bool:
    """Every word of the subject is there. A promotion need not call itself one."""
    spelling = spelled(text)
    return spelled(subject) in spelling or all(
        spelled(word) in spelling or (_PROMOTION.fullmatch(word) and _PROMOTION.search(text))
        for word in words(normalise(subject))
        if word != "的"
    )


def heading_of(article: Article) -> str:
    category, topic = article.category, topic_of(article.title, "")
    filed_under = [category, category and category.parent, topic and topic.name]
    return " ".join([article.title, *article.tags, *map(str, filter(None, filed_under))])


def in_use() -> list[Article]:
    """Those that the actor may change."""
    writable = Article.objects.exclude(shop=None) if current_shop_id() else Article.objects.all()
    return list(writable.exclude(status=Status.ARCHIVED).select_related("category__parent").order_by("pk"))


def select(text: str) -> tuple[list[Article], list[Article]]:
    """Those that are about it, and those that only mention it."""
    subject, articles = subject_in(text), in_use()
    if not alphanumeric(subject):
        return [], []
    named = [a for a in articles if spelled(subject) == spelled(a.title) or subject == a.key]
    headings = {article: heading_of(article) for article in articles}
    about = [a for a in articles if mentions(headings[a], subject)]
    mentioning = [a for a in articles if mentions(f"{headings[a]} {a.synonyms} {a.content}", subject)]
    chosen = (named if not re.search("所有|全部|都|[相有]关", text) else []) or about
    return chosen, [article for article in mentioning if article not in chosen]


def left_alone(articles: list[Article]) -> list[str]:
    titles = "、".join(article.title for article in articles[:10])
    return [_("These mention it too, and were left alone: %s") % titles] if articles else []
