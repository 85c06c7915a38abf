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
    """Saving the same text again says that head office's change was seen. The versions are those that the author saw."""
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
        edits = [
            Edit(Override, values, current.pk, current.version if base_version is None else base_version)
        ]
    else:
        edits = [Edit(Override, values | {"article_id": article.pk, "shop_id": shop.pk})] * (
            use != OverrideMode.INHERITED
        )
    return propose(edits, by=by, door=ChangeSource.ADMIN)
