"""What a person decides about a draft."""

import re
from collections.abc import Sequence
from dataclasses import replace

import yaml
from django.db import transaction
from django.utils.translation import gettext as _

from drafts.advice import parts
from drafts.advice.comparison import Part
from drafts.intake import actions
from drafts.intake.material import Material
from drafts.models import Draft, DraftStatus
from knowledge.articles.actions import save_article
from knowledge.articles.serializers import distinct
from knowledge.changes import ProposalResult
from knowledge.documents.actions import file_insight
from knowledge.models import Article, ChangeSource, Document, State, Values
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import Conflict, UserError
from knowledge.text import placeholders
from knowledge.text.normalise import alphanumeric, normalise

_CLAUSE = re.compile(r"[^，。；！？]+")


def as_new(draft: Draft) -> Values:
    pairs = parts.pairs_in(draft.content)
    return {
        "title": draft.title,
        "content": pairs[0][1] if len(pairs) == 1 else draft.content,
        "synonyms": distinct([draft.title, *draft.synonyms]),
        "category": draft.category,
        "tags": draft.all_tags,
    }


def merged(draft: Draft, article: Article) -> Values:
    """A first merge, for a person to edit: questions become synonyms, and new numbers replace the old."""
    questions, statements = parts.questions_and_statements(draft.content)
    content = article.content
    for sentence in statements:
        if not any(name in sentence for name in facts_touched(draft, article)):
            content = _with(sentence, content)
    asked = [draft.title] if parts.is_question(draft.title) else []
    return {"content": content, "synonyms": distinct([*article.synonyms, *asked, *questions])}


def facts_touched(draft: Draft, article: Article) -> list[str]:
    """The facts that the article quotes and the draft speaks of. They are changed in their own place."""
    return [name for name in placeholders.names_in(article.content) if name in draft.content]


def _with(sentence: str, content: str) -> str:
    added = []
    for clause in _CLAUSE.findall(sentence):
        # A clause that differs only in its numbers is the old one, brought up to date.
        shape = re.sub(r"\d+(?:\\\.\d+)?", lambda _number: r"\d+(?:\.\d+)?", re.escape(clause))
        if old := re.search(rf"(?<![^，。；！？、,;!?\s]){shape}", content):
            content = content[: old.start()] + clause + content[old.end() :]
        elif alphanumeric(normalise(clause)) not in alphanumeric(normalise(content)):
            added.append(clause)
    joint = "" if content.endswith(("。", "！", "？")) else "\n"
    return f"{content}{joint}{'，'.join(added)}。" if added else content


def _decide(draft: Draft, fate: DraftStatus, by: Actor) -> None:
    by.require(Permission.EDIT)
    draft.refresh_from_db(from_queryset=Draft.objects.select_for_update(no_key=True))
    if not draft.is_pending:
        raise Conflict(_("This draft was already dealt with: %s.") % draft.get_fate_display())
    draft.fate, draft.decided_by = fate, by.name
    draft.save()


@transaction.atomic
def accept(
    draft: Draft,
    fields: Values,
    article: Article | None,
    *,
    by: Actor,
    base_version: int = 0,
    reason: str = "",
) -> ProposalResult:
    """As a new article, or merged into `article`."""
    _decide(draft, DraftStatus.MERGED if article else DraftStatus.ACCEPTED, by)
    origin = " · ".join(filter(None, [_("From draft %s") % draft.number, draft.source, reason]))
    if not article and by.merchant.is_chain:
        fields = fields | {"shop": draft.shop}  # What one shop learned need not hold for the others.
    outcome = save_article(
        fields, article, by=by, door=ChangeSource.DRAFT, base_version=base_version, reason=origin
    )
    draft.change = next(iter(outcome.applied + outcome.waiting), None)
    draft.save()
    return outcome


@transaction.atomic
def split(draft: Draft, pieces: Sequence[Part], *, by: Actor) -> list[Draft]:
    """Each piece becomes a draft with advice of its own."""
    if len(pieces) < 2:
        raise UserError(_("Leave an empty line between the parts. The first line of each is its title."))
    _decide(draft, DraftStatus.SPLIT, by)
    origin = {
        name: getattr(draft, name) for name in ("shop_id", "document_id", "passage_number", "conversation_id")
    }
    whole = Material("", "", source=draft.source, kind=draft.kind, **origin)
    return actions.create_many([replace(whole, title=p.title, content=p.content) for p in pieces], by=by)[0]


@transaction.atomic
def file_for_staff(draft: Draft, content: str, *, by: Actor) -> Document:
    _decide(draft, DraftStatus.FILED, by)
    front = {"title": draft.title, "tags": draft.all_tags, "source": draft.source}
    text = f"---\n{yaml.safe_dump(front, allow_unicode=True, default_flow_style=None)}---\n{content}"
    return file_insight(f"{draft.kind or 'note'}/{draft.number}.md", text, draft.shop, by=by)


@transaction.atomic
def discard(draft: Draft, *, by: Actor) -> None:
    _decide(draft, DraftStatus.DISCARDED, by)


def may_reopen(draft: Draft) -> bool:
    came_to_nothing = draft.change is not None and draft.change.state not in (State.PENDING, State.APPLIED)
    return draft.fate == DraftStatus.DISCARDED or came_to_nothing


@transaction.atomic
def reopen(draft: Draft, *, by: Actor) -> None:
    by.require(Permission.EDIT)
    draft.refresh_from_db(from_queryset=Draft.objects.select_for_update(no_key=True))
    if may_reopen(draft):
        draft.fate, draft.decided_by, draft.change = DraftStatus.PENDING, "", None
        draft.save()
