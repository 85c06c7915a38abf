"""Merges a draft's text into an article's. Where the two disagree, a person chooses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from django.db import models
from django.utils.translation import gettext_lazy as _

from drafts.advice import parts
from drafts.models import Draft
from knowledge.articles.serializers import distinct
from knowledge.conflicts.judge import conflicts_between
from knowledge.conflicts.statements import Statement, statements_in
from knowledge.models import Article, Values
from knowledge.text import placeholders
from knowledge.text.normalise import alphanumeric, normalise

# Low, since a person has already said that the two texts belong together, and a needless question costs one tap.
ASKED_FROM = 0.1
ALIKE_FROM = 0.5  # The share of the shorter clause's characters that the other has too.
MAX_CLASHES = 20
_CHARACTER = re.compile(r"[^\W\d的了是不没有元块一可以]")
_ONLY = re.compile("[仅只][限能有]|限本")
_ALSO = re.compile("[也都][能可行]|不限|通用")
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

    @property
    def sides(self) -> list[tuple[str, str, str]]:
        """Each sentence as its text before the clause, the clause, and its text after."""
        return [self.old_sentence.partition(self.old), self.new_sentence.partition(self.new)]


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
    judged = [(old, new) for old, new, _likelihood in conflicts_between(ours, theirs, ASKED_FROM)]
    for old, new in judged + _doubtful(ours, theirs):
        is_repeat = new.clause in article.content or old.clause in draft.content
        if not is_repeat and all(clash.old != old.clause and clash.new != new.clause for clash in found):
            found.append(Clash(old.clause, new.clause, old.sentence, new.sentence))
    return sorted(found[:MAX_CLASHES], key=lambda clash: article.content.index(clash.old))


def _doubtful(ours: list[Statement], theirs: list[Statement]) -> list[tuple[Statement, Statement]]:
    """Return more pairs that may disagree, the likest first: 长期有效 and 一年内有效, or 仅限堂食 and 外卖也能用."""
    pairs = []
    for old, new in product(ours, theirs):
        likeness = _likeness(old, new)
        differs = old.is_denial != new.is_denial or bool(old.measures) != bool(new.measures)
        is_widened = any(
            _ONLY.search(a.clause) and _ALSO.search(b.clause) for a, b in ((old, new), (new, old))
        )
        if (differs and likeness >= ALIKE_FROM) or is_widened:
            pairs.append((likeness, old, new))
    return [(old, new) for _likeness_too, old, new in sorted(pairs, key=lambda pair: -pair[0])]


def _likeness(old: Statement, new: Statement) -> float:
    ours, theirs = (set(_CHARACTER.findall(statement.clause)) for statement in (old, new))
    shared = len(ours & theirs)
    return shared / min(len(ours), len(theirs)) if shared > 1 else 0


def _rewritten_whole(choices: Sequence[tuple[Clash, str]]) -> dict[str, str]:
    """Return the article's sentences that lose every clause to one sentence of the draft, each with that one."""
    lost = {clash.old: clash.new_sentence for clash, keep in choices if keep == Keep.NEW}
    refused = {clash.new_sentence for clash, keep in choices if keep == Keep.OLD}
    return {
        clash.old_sentence: clash.new_sentence.rstrip("。！") + "。"
        for clash, _keep in choices
        if clash.new_sentence not in refused
        and all(
            lost.get(clause.strip()) == clash.new_sentence for clause in _CLAUSE.findall(clash.old_sentence)
        )
    }


def merged(draft: Draft, article: Article, choices: Sequence[tuple[Clash, str]] = ()) -> Values:
    """Return a first merge for a person to edit: questions become synonyms, and new statements are added."""
    content = article.content
    rewritten = _rewritten_whole(choices)
    for old, new in rewritten.items():
        content = content.replace(old, new, 1)
    for clash, keep in choices:
        if keep == Keep.NEW and clash.old_sentence not in rewritten:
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
