"""Keeps a merchant's embeddings in step with its phrasings."""

from collections.abc import Callable, Sequence

import numpy as np
from django.db.models import Avg, Func, IntegerField, QuerySet
from pgvector.django import VectorField

from knowledge.ai import embeddings
from knowledge.catalog import get_catalog
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import merchant_scope
from knowledge.vectors.models import Embedding, Space

# Saved in steps, so that a failure keeps what was already paid for.
STEP = 256


def is_current(merchant: Merchant) -> bool:
    with merchant_scope(merchant):
        return Space.objects.filter(model=embeddings.model_name(), stamp=merchant.stamp).exists()


def of_size(dimensions: int) -> QuerySet[Embedding]:
    size = Func("vector", function="vector_dims", output_field=IntegerField())
    return Embedding.objects.alias(size=size).filter(model=embeddings.model_name(), size=dimensions)


def catch_up(merchant: Merchant, embed: Callable[[Sequence[str]], np.ndarray]) -> None:
    """Embed what is missing and drop what is no longer used. Safe to repeat, and to run twice at once."""
    model = embeddings.model_name()
    with merchant_scope(merchant):
        index = get_catalog(merchant).index
        space, _ = Space.objects.get_or_create(defaults={"model": model})
        dimensions = space.dimensions if space.model == model else 0
        known = set(of_size(dimensions).values_list("digest", flat=True))
    texts = dict(zip(index.digests.tolist(), index.texts, strict=True))
    missing = [digest for digest in texts if digest not in known]
    while missing:
        step, missing = missing[:STEP], missing[STEP:]
        vectors = embed([texts[digest] for digest in step])
        if vectors.shape[1] != dimensions:
            # Another model, perhaps under the same name: nothing older can be compared with these.
            dimensions, missing = vectors.shape[1], [*missing, *(known & texts.keys())]
            known = set()
        with merchant_scope(merchant):
            Embedding.objects.bulk_create(
                [Embedding(model=model, digest=d, vector=v) for d, v in zip(step, vectors, strict=True)],
                update_conflicts=True,
                unique_fields=["merchant", "digest", "model"],
                update_fields=["vector"],
            )
            Space.objects.update(model=model, dimensions=dimensions)
    with merchant_scope(merchant):
        # If the knowledge has moved on meanwhile, the run for that edit finishes the job.
        if Merchant.objects.filter(pk=merchant.pk, stamp=merchant.stamp).exists():
            used = of_size(dimensions).filter(digest__in=texts)
            Embedding.objects.exclude(pk__in=used.values("pk")).delete()
            centre = used.aggregate(centre=Avg("vector", output_field=VectorField()))["centre"]
            spread = None if centre is None else max(1 - float(np.dot(centre, centre)), 0.01)
            Space.objects.update(model=model, dimensions=dimensions, stamp=merchant.stamp, spread=spread)
