"""Which edits need a second person. Judged on the text as customers get it, before and after."""

from collections import defaultdict
from functools import cached_property

from django.utils.translation import gettext as _

from knowledge.models import Article, Category, Fact, Notice, Override, Status, Use, Versioned
from knowledge.tenants.models import Merchant
from knowledge.text import placeholders
from knowledge.text.normalise import bare, normalise

SENSITIVE_TERMS = (
    *("过敏", "致敏", "麸质", "不含花生", "不含坚果", "不含海鲜", "allerg"),
    *(
        "退款",
        "退钱",
        "退费",
        "退货",
        "退回",
        "退还",
        "包退",
        "可退",
        "不退",
        "全退",
        "秒退",
        "退你",
        "退您",
        "退一",
    ),
    *("退给", "退差", "退全款", "全额退", "退多少", "退单", "返还", "refund"),
    *("赔", "补偿", "免单", "补您", "补你", "给您补", "给你补", "compensat"),
)

LOCKED = "locked"  # Only head office can approve this kind.
# A kind (category, term, answer or locked) and the name that triggered it.
Risk = tuple[str, str]


def describe(risk: Risk) -> str:
    kind, name = risk
    return {
        "category": _("It is in the category “%s”."),
        "term": _("It mentions “%s”."),
        "answer": _("It appears in the sensitive answer “%s”."),
        LOCKED: _("It resembles “%s”, which head office has locked, so head office must approve it."),
    }[kind] % name


class Rules:
    """One merchant's rules, read once for a batch of edits."""

    def __init__(self, merchant: Merchant, facts: dict[str, str] | None = None) -> None:
        self.terms = {term: bare(normalise(term)) for term in (*SENSITIVE_TERMS, *merchant.risk_words)}
        self.risky_categories = {c.pk: c.name for c in Category.tree() if c.is_high_risk}
        self.facts = (
            dict(Fact.objects.filter(shop=None).values_list("name", "value")) if facts is None else facts
        )

    def risks(self, before: Versioned | None, after: Versioned) -> list[Risk]:
        versions = [version for version in (before, after) if version]
        if articles := [version for version in versions if isinstance(version, Article)]:
            # Between drafts no customer reads anything new; publishing is judged when it comes.
            live = any(article.is_published for article in articles)
            found = [risk for article in articles if live for risk in self.of_article(article)]
        elif isinstance(after, Override):
            found = self._of_override(before if isinstance(before, Override) else Override(), after)
        elif isinstance(after, Notice):
            risky = [
                article
                for article in Article.objects.filter(pk__in=after.articles)
                if self.of_article(article)
            ]
            found = self._of_texts(*map(str, versions)) + [("answer", article.title) for article in risky]
        else:
            found = [
                risk for version in versions if isinstance(version, Fact) for risk in self._of_fact(version)
            ]
        return list(dict.fromkeys(found))

    def of_article(self, article: Article, facts: dict[str, str] | None = None) -> list[Risk]:
        content = placeholders.fill(article.content, self.facts | (facts or {}))
        category = self.risky_categories.get(article.category_id or 0)
        risks = [("category", category)] if category else []
        return risks + self._of_texts(article.title, content, article.boundary, *article.synonyms)

    def is_locked(self, article: Article) -> bool:
        return bool(self.of_article(article)) if article.locked is None else article.locked

    def _of_override(self, before: Override, after: Override) -> list[Risk]:
        """Head office's text has been approved already, so going back to it needs nobody."""
        if after.use == Use.INHERITED or (before.use, before.content) == (after.use, after.content):
            return []
        facts = self.facts | dict(
            Fact.objects.filter(shop=after.shop_id).exclude(value="").values_list("name", "value")
        )
        texts = (placeholders.fill(row.content, facts) for row in (before, after))
        return self.of_article(after.article) + self._of_texts(*texts)

    @cached_property
    def _quoting(self) -> dict[str, list[Article]]:
        """By fact: the live articles that quote it, in head office's text or a shop's."""
        found = defaultdict(list)
        live = Article.objects.filter(status=Status.PUBLISHED).in_bulk()
        for article in live.values():
            for name in placeholders.names_in(article.content):
                found[name].append(article)
        for pk, content in Override.objects.filter(use=Use.OWN, article__in=live).values_list(
            "article", "content"
        ):
            for name in placeholders.names_in(content):
                found[name].append(Article.unsaved(pk, live[pk].values() | {"content": content}))
        return found

    def _of_fact(self, fact: Fact) -> list[Risk]:
        quoting = [
            a for a in self._quoting[fact.name] if not fact.shop_id or a.shop_id in (None, fact.shop_id)
        ]
        # Its own words count too: hand-offs quote the phone number and the staff hours.
        answers = [("answer", a.title) for a in quoting if self.of_article(a, {fact.name: fact.value})]
        return self._of_texts(fact.value) + answers

    def _of_texts(self, *texts: str) -> list[Risk]:
        joined = " ".join(bare(normalise(text)) for text in texts)
        return [("term", term) for term, spelling in self.terms.items() if spelling and spelling in joined]
