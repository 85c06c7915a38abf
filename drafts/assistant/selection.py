"""Finds the articles that a few words refer to, such as 所有国庆活动 or 配送费."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _

from drafts.tags.suggestions import topic_of
from knowledge.models import Article, Status
from knowledge.search import standardise
from knowledge.tenants.scope import current_shop_id
from knowledge.text.normalise import alphanumeric, normalise, words

_PADDING = re.compile(
    "^(?:所有|全部|全店)的?|(?:跟|和|与|关于)(?=.+[相有]关)|^关于|(?:[相有]关)?的?(?:问答|回答|文章|内容|条目|知识|规则|分类[下里]?的?)?(?:都|全部|全都)?$"
)
_PROMOTION = re.compile("活动|优惠|促销|满.{0,4}减|[打\\d]折|特价|券|赠|抽奖|[买就]送|送.{0,2}[份瓶杯只]")
MAX_TITLES_LISTED = 10
QUOTES = "“”\"'「」《》【】‘’ "


def spelled(text: str) -> str:
    """Return the text in a standard spelling, for comparison."""
    return alphanumeric(standardise(normalise(text)))


def subject_in(text: str) -> str:
    """Return the text without quotation marks and padding such as 所有 or 相关的问答."""
    return _PADDING.sub("", text.strip(QUOTES)).strip(QUOTES)


def mentions(text: str, subject: str) -> bool:
    """Return whether the text has every word of the subject. A promotion need not call itself one."""
    spelling = spelled(text)
    parts = [word for word in words(normalise(subject)) if word != "的"]
    # 配送 and 费 may stand apart in 配送范围与打包费, which is not about 配送费.
    return spelled(subject) in spelling or all(
        (len(word) > 1 and spelled(word) in spelling)
        or (_PROMOTION.fullmatch(word) and _PROMOTION.search(text))
        for word in parts
    )


def heading_of(article: Article) -> str:
    """Return the words that say what an article is about: its title and its topic."""
    topic = topic_of(article.title, "")
    return f"{article.title} {topic.name if topic else ''}"


def _is_filed_under(article: Article, subject: str) -> bool:
    """A category such as 营业与配送 holds other things too, so only its whole name selects its articles."""
    category = article.category
    names = [category.name, str(category.parent or "")] if category else []
    if spelled(subject) in map(spelled, filter(None, names)):
        return True
    # Whatever is filed with the promotions is one, so 国庆活动 covers 国庆抽奖.
    kinds = [name for name in names if _PROMOTION.search(name) and _PROMOTION.search(subject)]
    return mentions(" ".join([article.title, *article.tags, *kinds]), subject)


def in_use() -> list[Article]:
    """Return the articles that are not archived and that the actor may change."""
    writable = Article.objects.exclude(shop=None) if current_shop_id() else Article.objects.all()
    return list(writable.exclude(status=Status.ARCHIVED).select_related("category__parent").order_by("pk"))


def select(text: str) -> tuple[list[Article], list[Article]]:
    """Return the articles that are about the text's subject, and those that only mention it."""
    subject = subject_in(text)
    articles = in_use()
    if not alphanumeric(subject):
        return [], []
    named = [a for a in articles if spelled(subject) == spelled(a.title) or subject == a.key]
    headings = {article: heading_of(article) for article in articles}
    about = [a for a in articles if mentions(headings[a], subject) or _is_filed_under(a, subject)]
    mentioning = [a for a in articles if mentions(f"{headings[a]} {a.synonyms} {a.content}", subject)]
    wants_all = re.search("所有|全部|都|[相有]关", text)
    chosen = named if named and not wants_all else about
    return chosen, [article for article in mentioning if article not in chosen]


def left_alone(articles: list[Article]) -> list[str]:
    """Return a remark that names these unchanged articles, or no remark if there are none."""
    return [_("These mention it too, and were left alone: %s") % titles_of(articles)] if articles else []


def titles_of(rows: Sequence[object]) -> str:
    return "、".join(map(str, rows[:MAX_TITLES_LISTED])) + ("…" if len(rows) > MAX_TITLES_LISTED else "")
