"""Writes a shop's own version of one of head office's articles."""

from django.db import transaction
from django.utils.translation import gettext as _

from knowledge.changes import Edit, ProposalResult, lock_knowledge, propose
from knowledge.models import Article, ChangeSource, Override, OverrideMode
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import Conflict, UserError
from knowledge.tenants.models import Shop


@transaction.atomic
def override(
    article: Article,
    shop: Shop,
    use: OverrideMode,
    content: str = "",
    *,
    by: Actor,
    base_version: int | None = None,
    head_version: int | None = None,
) -> ProposalResult:
    """Propose that a shop uses its own text for an article, hides the article, or inherits it again.

    Saving the same text again records that head office's change was seen. `base_version` and `head_version`
    are the versions of the override and of the article that the author saw.
    """
    lock_knowledge(by.merchant)
    article.refresh_from_db()
    if use == OverrideMode.OWN and not content:
        raise UserError(_("Write the answer."))
    if head_version not in (None, article.version) and use != OverrideMode.INHERITED:
        raise Conflict(_("“%s” was changed meanwhile. Please look at it again.") % article)
    current = Override.objects.filter(article=article, shop=shop).first()
    values = {
        "use": use,
        "content": content if use == OverrideMode.OWN else "",
        "head_content": article.content,
    }
    if current:
        version = current.version if base_version is None else base_version
        edits = [Edit(Override, values, current.pk, version)]
    elif use == OverrideMode.INHERITED:
        edits = []  # A shop with no override inherits already.
    else:
        edits = [Edit(Override, values | {"article_id": article.pk, "shop_id": shop.pk})]
    return propose(edits, by=by, door=ChangeSource.ADMIN)
