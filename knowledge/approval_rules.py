"""Which edits need a second person. Judged on the text as customers get it, before and after."""

from functools import cached_property

from django.utils.translation import gettext as _

from knowledge.models import Article, Category, Fact, Notice, Status, Versioned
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

# A kind (category, term or answer) and the name that triggered it.
Risk = tuple[str, str]


def describe(risk: Risk) -> str:
    kind, name = risk
    return {
        "category": _("It is in the category “%s”."),
        "term": _("It mentions “%s”."),
        "answer": _("It appears in the sensitive answer “%s”."),
    }[kind] % name


class Rules:
    """One merchant's rules, read once for a batch of edits."""

    def __init__(self, merchant: Merchant) -> None:
        self.terms = {term: bare(normalise(term)) for term in (*SENSITIVE_TERMS, *merchant.risk_words)}
        self.risky_categories = {c.pk: c.name for c in Category.tree() if c.is_high_risk}

    @cached_property
    def facts(self) -> dict[str, str]:
        return dict(Fact.objects.filter(shop=None).values_list("name", "value"))

    def risks(self, before: Versioned | None, after: Versioned) -> list[Risk]:
        versions = [version for version in (before, after) if version]
        if articles := [version for version in versions if isinstance(version, Article)]:
            # Between drafts no customer reads anything new; publishing is judged when it comes.
            live = any(article.is_published for article in articles)
            found = [risk for article in articles if live for risk in self.of_article(article)]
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

    def _of_fact(self, fact: Fact) -> list[Risk]:
        quoting = [
            article
            for article in Article.objects.filter(status=Status.PUBLISHED, content__contains=fact.name)
            if fact.name in placeholders.names_in(article.content)
        ]
        # Its own words count too: hand-offs quote the phone number and the staff hours.
        answers = [("answer", a.title) for a in quoting if self.of_article(a, {fact.name: fact.value})]
        return self._of_texts(fact.value) + answers

    def _of_texts(self, *texts: str) -> list[Risk]:
        joined = " ".join(bare(normalise(text)) for text in texts)
        return [("term", term) for term, spelling in self.terms.items() if spelling and spelling in joined]
