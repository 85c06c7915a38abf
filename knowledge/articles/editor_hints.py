"""What the editor says about an article before it is saved."""

from collections import Counter
from dataclasses import dataclass

from django.utils.translation import gettext as _

from knowledge.catalog import Catalog, search
from knowledge.models import Article, Status
from knowledge.presets.topic_bank import topics
from knowledge.search import Question, analyse, canonical_text
from knowledge.tenants.models import Shop
from knowledge.text import placeholders
from knowledge.text.normalise import alphanumeric

FEW, MANY = 3, 10
SUGGESTIONS = 8
SHORT = 3  # Characters.
COMPARED = 12


@dataclass(frozen=True)
class Caution:
    text: str
    article: Article | None = None


def cautions(article: Article, before: Article | None, shop: Shop, knowledge: Catalog) -> list[Caution]:
    """Only about what this edit brings, so that a caution once accepted does not come back."""
    known = {before.title, *before.synonyms} if before else set()
    added = [
        phrasing for phrasing in dict.fromkeys([article.title, *article.synonyms]) if phrasing not in known
    ]
    found = [
        Caution(_("“%s” is too broad: customers say it about many things. Add a few words.") % phrasing)
        for phrasing in added
        if _is_broad(phrasing)
    ]
    quoted = set(placeholders.names_in(before.content)) if before else set()
    found += [
        Caution(_("The shop detail “%s” is not filled in. Until it is, this answer is not used.") % name)
        for name in placeholders.names_in(placeholders.fill(article.content, knowledge.facts_of(shop)))
        if name not in quoted
    ]
    return found + _twins(article, added, before, shop, knowledge)


def _is_broad(phrasing: str) -> bool:
    """Short, and either a bare predicate (坏了) or found all over the bank's topics."""
    text = alphanumeric(canonical_text(phrasing))
    if len(text) > SHORT:
        return False
    if len(text.removesuffix("了")) < 2:
        return True
    spread = Counter(topic.id for topic in topics().values() for line in topic.phrasings if text in line)
    named = any(text in topic.name for topic in topics().values())
    return not named and len(spread) >= 4 and 2 * max(spread.values()) < spread.total()


def _twins(
    article: Article, added: list[str], before: Article | None, shop: Shop, knowledge: Catalog
) -> list[Caution]:
    others = knowledge.with_unsaved([Article(pk=before.pk, status=Status.DRAFT)]) if before else knowledge
    asked = {phrasing: search(Question(phrasing), shop, others) for phrasing in added[:COMPARED]}
    answering = Counter(found.answer.article for found in asked.values() if found.answer)
    twins = [
        e.article
        for e in others.index.entries
        if e.article.is_for(shop) and alphanumeric(canonical_text(article.content)) == e.analysis.essences[-1]
    ]
    twins += [other for other, count in answering.items() if 2 * count > len(asked)]
    if twins and not before:
        return [
            Caution(
                _("This is much like “%s”. Consider adding your wordings there instead.") % twins[0], twins[0]
            )
        ]
    message = _(
        "“%(phrasing)s” is already a way to ask “%(title)s”, so the bot would have to ask which is meant."
    )
    return [
        Caution(message % {"phrasing": phrasing, "title": found.results[0].article}, found.results[0].article)
        for phrasing, found in asked.items()
        if found.is_verbatim
    ]


def on_count(article: Article) -> str:
    if len(article.synonyms) < FEW:
        return _("With 3 to 10 ways to ask, the bot finds this answer more surely.")
    return (
        _("More than 10 ways to ask seldom help, and make it harder to keep.")
        if len(article.synonyms) > MANY
        else ""
    )


def suggestions(article: Article, knowledge: Catalog) -> list[str]:
    """Short wordings from the article's topic that nobody has yet."""
    analysis = analyse(article).analysis
    taken = {*analysis.essences, *knowledge.index.essences}
    offered = [
        line
        for topic in list(analysis.links)[:1]
        for line in topics()[topic].phrasings
        if SHORT < len(line) <= 12
    ]
    return [line for line in offered if alphanumeric(canonical_text(line)) not in taken][:SUGGESTIONS]
