"""Merges a draft's text into an article's. Where the two disagree, a person chooses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _

from drafts.advice import parts
from drafts.models import Draft
from knowledge.articles.serializers import distinct
from knowledge.conflicts.judge import conflicts_between
from knowledge.conflicts.statements import statements_in
from knowledge.models import Article, Values
from knowledge.text import placeholders
from knowledge.text.normalise import alphanumeric, normalise

# Low, since a person has already said that the two texts belong together, and a needless question costs one tap.
ASKED_FROM = 0.1
MAX_CLASHES = 20
_CLAUSE = re.compile(r"[^，。；！？]+")


class Keep(models.TextChoices):
    NEW = "new", _("The draft is right")
    OLD = "old", _("The answer is right")
    BOTH = "both", _("Both are true")


@dataclass(frozen=True)
class Clash:
    """A clause of the article and a clause of the draft that seem to disagree, each with its sentence."""

    old: str
    new: str
    old_sentence: str
    new_sentence: str


def facts_touched(draft: Draft, article: Article) -> list[str]:
    """Return the facts that the article quotes and the draft mentions. A merge leaves them to be edited as facts."""
    return [name for name in placeholders.names_in(article.content) if name in draft.content]


def _statements(draft: Draft, article: Article) -> list[str]:
    _questions, statements = parts.questions_and_statements(draft.content)
    facts = facts_touched(draft, article)
    return [sentence for sentence in statements if not any(name in sentence for name in facts)]


def clashes(draft: Draft, article: Article) -> list[Clash]:
    """Return the disagreements, with each clause in at most one."""
    ours = statements_in(article.title, article.content)
    theirs = statements_in(article.title, "\n".join(_statements(draft, article)))
    found: list[Clash] = []
    for old, new, _likelihood in conflicts_between(ours, theirs, ASKED_FROM):
        is_repeat = new.clause in article.content or old.clause in draft.content
        if not is_repeat and all(clash.old != old.clause and clash.new != new.clause for clash in found):
            found.append(Clash(old.clause, new.clause, old.sentence, new.sentence))
    return sorted(found[:MAX_CLASHES], key=lambda clash: article.content.index(clash.old))


def merged(draft: Draft, article: Article, choices: Sequence[tuple[Clash, str]] = ()) -> Values:
    """Return a first merge for a person to edit: questions become synonyms, and new statements are added."""
    content = article.content
    for clash, keep in choices:
        if keep == Keep.NEW:
            content = re.sub(
                rf"(?<![^，,；;。！!？?\s]){re.escape(clash.old)}",
                clash.new.replace("\\", r"\\"),
                content,
                count=1,
            )
    settled = {clash.new for clash, keep in choices if keep != Keep.BOTH}
    for sentence in _statements(draft, article):
        content = _with_sentence(content, sentence, settled)
    questions, _statements_too = parts.questions_and_statements(draft.content)
    asked = [draft.title] if parts.is_question(draft.title) else []
    return {"content": content, "synonyms": distinct([*article.synonyms, *asked, *questions])}


def _with_sentence(content: str, sentence: str, settled: set[str]) -> str:
    """Add the sentence's clauses, except those that the content has or that were chosen against."""
    for clause in settled:
        sentence = sentence.replace(clause, "")
    spelling = _spelling(content)
    added = [clause.strip(",; ") for clause in _CLAUSE.findall(sentence) if _spelling(clause) not in spelling]
    if not added:
        return content
    separator = "" if content.endswith(("。", "！", "？")) else "\n"
    return f"{content}{separator}{'，'.join(added)}。"


def _spelling(text: str) -> str:
    return alphanumeric(normalise(text))
