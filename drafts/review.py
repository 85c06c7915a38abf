"""Carries out a person's decision on a draft: accept, merge, split, file, discard or reopen."""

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
    """Return the fields of a new article made from the draft."""
    pairs = parts.pairs_in(draft.content)
    return {
        "title": draft.title,
        "content": pairs[0].answer if len(pairs) == 1 else draft.content,
        "synonyms": distinct([draft.title, *draft.synonyms]),
        "category": draft.category,
        "tags": draft.all_tags,
    }


def merged(draft: Draft, article: Article) -> Values:
    """Return a first merge for a person to edit: questions become synonyms, and new numbers replace old ones."""
    questions, statements = parts.questions_and_statements(draft.content)
    content = article.content
    for sentence in statements:
        if not any(name in sentence for name in facts_touched(draft, article)):
            content = _merge_sentence(sentence, content)
    asked = [draft.title] if parts.is_question(draft.title) else []
    return {"content": content, "synonyms": distinct([*article.synonyms, *asked, *questions])}


def facts_touched(draft: Draft, article: Article) -> list[str]:
    """Return the facts that the article quotes and the draft mentions. A merge leaves them to be edited as facts."""
    return [name for name in placeholders.names_in(article.content) if name in draft.content]


def _merge_sentence(sentence: str, content: str) -> str:
    """Return the content with each clause of the sentence updated in place, added, or skipped as a repeat."""
    added = []
    for clause in _CLAUSE.findall(sentence):
        # A clause that differs only in its numbers is the old one, brought up to date.
        pattern = re.sub(r"\d+(?:\\\.\d+)?", lambda _number: r"\d+(?:\.\d+)?", re.escape(clause))
        if old := re.search(rf"(?<![^，。；！？、,;!?\s]){pattern}", content):
            content = content[: old.start()] + clause + content[old.end() :]
        elif alphanumeric(normalise(clause)) not in alphanumeric(normalise(content)):
            added.append(clause)
    if not added:
        return content
    separator = "" if content.endswith(("。", "！", "？")) else "\n"
    return f"{content}{separator}{'，'.join(added)}。"


def _record_decision(draft: Draft, status: DraftStatus, by: Actor) -> None:
    """Lock the draft and save its new status, unless someone has already decided on it."""
    by.require(Permission.EDIT)
    draft.refresh_from_db(from_queryset=Draft.objects.select_for_update(no_key=True))
    if not draft.is_pending:
        raise Conflict(_("This draft was already dealt with: %s.") % draft.get_fate_display())
    draft.fate = status
    draft.decided_by = by.name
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
    """Propose the draft as a new article, or as an edit of `article` when one is given."""
    _record_decision(draft, DraftStatus.MERGED if article else DraftStatus.ACCEPTED, by)
    origin = " · ".join(filter(None, [_("From draft %s") % draft.number, draft.source, reason]))
    if not article and by.merchant.is_chain:
        fields = fields | {"shop": draft.shop}  # What one shop learned need not hold for the others.
    result = save_article(
        fields, article, by=by, door=ChangeSource.DRAFT, base_version=base_version, reason=origin
    )
    draft.change = next(iter(result.applied + result.waiting), None)
    draft.save()
    return result


@transaction.atomic
def split(draft: Draft, pieces: Sequence[Part], *, by: Actor) -> list[Draft]:
    """Replace the draft with one draft for each piece, each with advice of its own."""
    if len(pieces) < 2:
        raise UserError(_("Leave an empty line between the parts. The first line of each is its title."))
    _record_decision(draft, DraftStatus.SPLIT, by)
    origin = {
        name: getattr(draft, name) for name in ("shop_id", "document_id", "passage_number", "conversation_id")
    }
    whole = Material("", "", source=draft.source, kind=draft.kind, **origin)
    materials = [replace(whole, title=piece.title, content=piece.content) for piece in pieces]
    drafts, _duplicates = actions.create_many(materials, by=by)
    return drafts


@transaction.atomic
def file_for_staff(draft: Draft, content: str, *, by: Actor) -> Document:
    """Save the draft as a document, which staff can find and customers never see."""
    _record_decision(draft, DraftStatus.FILED, by)
    front_matter = {"title": draft.title, "tags": draft.all_tags, "source": draft.source}
    text = f"---\n{yaml.safe_dump(front_matter, allow_unicode=True, default_flow_style=None)}---\n{content}"
    return file_insight(f"{draft.kind or 'note'}/{draft.number}.md", text, draft.shop, by=by)


@transaction.atomic
def discard(draft: Draft, *, by: Actor) -> None:
    _record_decision(draft, DraftStatus.DISCARDED, by)


def may_reopen(draft: Draft) -> bool:
    """Return whether the draft was discarded, or its change is neither pending nor applied."""
    came_to_nothing = draft.change is not None and draft.change.state not in (State.PENDING, State.APPLIED)
    return draft.fate == DraftStatus.DISCARDED or came_to_nothing


@transaction.atomic
def reopen(draft: Draft, *, by: Actor) -> None:
    by.require(Permission.EDIT)
    draft.refresh_from_db(from_queryset=Draft.objects.select_for_update(no_key=True))
    if may_reopen(draft):
        draft.fate = DraftStatus.PENDING
        draft.decided_by = ""
        draft.change = None
        draft.save()
