"""Keeps the passages' vectors in step with the documents."""

from collections.abc import Callable, Sequence

import numpy as np
from django.db.models import Exists, OuterRef

from knowledge.ai import embeddings
from knowledge.models import Collection, Passage
from knowledge.tenants.models import Merchant, digest
from knowledge.tenants.scope import merchant_scope
from knowledge.text import markup
from knowledge.vectors.models import PassageVector, Space
from knowledge.vectors.store import STEP


def text_of(passage: Passage) -> str:
    return f"{' '.join(passage.breadcrumb)}\n{markup.with_labels(passage.text)}"


def catch_up(merchant: Merchant, embed: Callable[[Sequence[str]], np.ndarray], steps: int = 10**6) -> None:
    """A changed passage is a new row, so an old vector cannot stand for new text."""
    model = embeddings.model_name()
    with merchant_scope(merchant):
        space = Space.objects.get_or_create(defaults={"model": model})[0]
        stamps = list(Collection.objects.order_by("pk").values_list("stamp", flat=True))
        state = digest(f"{model} {space.dimensions} {stamps}")
        if space.passages_state == state:
            return
        current = PassageVector.objects.filter(
            model=model, **({"size": space.dimensions} if space.dimensions else {})
        )
        PassageVector.objects.exclude(pk__in=current.values("pk")).delete()
    missing = Passage.objects.filter(~Exists(PassageVector.objects.filter(passage=OuterRef("pk")))).defer(
        "terms"
    )
    for _ in range(steps):
        with merchant_scope(merchant):
            if not (step := list(missing[:STEP])):
                Space.objects.update(passages_state=state)
                return
        vectors = dict(zip((passage.pk for passage in step), embed([text_of(p) for p in step]), strict=True))
        with merchant_scope(merchant):
            still_there = Passage.objects.filter(pk__in=vectors).select_for_update(no_key=True)
            rows = [
                PassageVector(passage_id=pk, model=model, size=len(vectors[pk]), vector=vectors[pk])
                for pk in still_there.values_list("pk", flat=True)
            ]
            PassageVector.objects.bulk_create(rows, ignore_conflicts=True)
