"""What a merchant has said that some messages are, where the bot took them for something else."""

from dataclasses import dataclass

import numpy as np
from django.db import transaction

from knowledge.articles.serializers import MAX_PHRASING
from knowledge.catalog import Catalog
from knowledge.changes import lock_knowledge, mark_changed
from knowledge.search import IndexCache, Question
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.models import Shop
from knowledge.tenants.scope import all_shops
from knowledge.text.matrix import GramMatrix
from knowledge.text.privacy import mask
from support.bot import chat_markup
from support.models import Act, Correction

LATEST = 2000  # How many of a merchant's corrections count.
ALIKE = 0.6  # The cosine from which a message counts as the corrected one.
BYTES_PER_ROW = 100


@dataclass(frozen=True)
class CorrectionIndex:
    matrix: GramMatrix
    acts: list[Act]
    shop_ids: np.ndarray  # 0 stands for head office, whose corrections hold in every shop.

    @property
    def nbytes(self) -> int:
        return self.matrix.nbytes + BYTES_PER_ROW * (len(self.acts) + 1)


_cache: IndexCache[CorrectionIndex] = IndexCache()


@all_shops()
def _read(_outdated: CorrectionIndex | None) -> CorrectionIndex:
    # The newest come first, so that they win a tie.
    rows = list(Correction.objects.order_by("-pk")[:LATEST])
    return CorrectionIndex(
        GramMatrix([[Question(row.text).grams for row in rows]]),
        [Act(row.act) for row in rows],
        np.array([row.shop_id or 0 for row in rows]),
    )


def act_for(question: Question, shop: Shop, catalog: Catalog) -> Act | None:
    """Return the act of the nearest corrected message, unless a wording of some article is nearer still."""
    index = _cache.get(shop.merchant_id, shop.merchant.stamp, _read)
    if not index.acts:
        return None
    similarities = index.matrix.match(question.grams).similarities * np.isin(index.shop_ids, (0, shop.pk))
    nearest = int(similarities.argmax())
    if similarities[nearest] < ALIKE:
        return None
    to_articles = catalog.index.matrix.match(question.grams).similarities.max(initial=0)
    return index.acts[nearest] if similarities[nearest] > to_articles else None


@transaction.atomic
def correct(texts: list[str], act: Act, shop_id: int | None, *, by: Actor) -> None:
    """Record what these messages are, for one shop or for all. It counts from the next message."""
    by.require(Permission.EDIT)
    lock_knowledge(by.merchant)
    masked = {" ".join(mask(chat_markup.own_words(text)).split())[:MAX_PHRASING] for text in texts} - {""}
    Correction.objects.filter(text__in=masked, shop=shop_id).delete()
    Correction.objects.bulk_create(Correction(text=text, act=act, shop_id=shop_id) for text in sorted(masked))
    mark_changed(by.merchant)


@transaction.atomic
def forget(correction_id: int, *, by: Actor) -> None:
    by.require(Permission.EDIT)
    lock_knowledge(by.merchant)
    Correction.objects.filter(pk=correction_id).delete()
    mark_changed(by.merchant)
