"""Texts to unit vectors, through an endpoint or a model in this process."""

import logging
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from django.conf import settings

from knowledge.ai.budget import metered, tokens_reported
from knowledge.ai.endpoint import Unavailable, endpoint, waiting_in
from knowledge.concurrency.shares import ThreadShare
from knowledge.tenants.models import Merchant
from knowledge.text.privacy import mask

logger = logging.getLogger(__name__)

CHARACTERS = 500
BACKGROUND_SECONDS, BACKGROUND_RETRIES = 60, 4
_local_lock = threading.Lock()
question_threads = ThreadShare(total=settings.WEB_THREADS // 6, each=settings.WEB_THREADS // 8)


def is_on(merchant: Merchant) -> bool:
    return bool(settings.EMBEDDING_MODEL and merchant.uses_vectors) and (
        merchant.ai_consent or not settings.EMBEDDING_URL
    )


def model_name() -> str:
    """Vectors made under different names are never compared."""
    return f"{settings.EMBEDDING_MODEL}|{settings.EMBEDDING_DOCUMENT_PREFIX}"


def embed(
    texts: Sequence[str], merchant: Merchant | None, *, questions: bool, urgent: bool = False
) -> np.ndarray:
    """`urgent` means that a customer is waiting. With no merchant, it is the operator's own text."""
    prefix = settings.EMBEDDING_QUERY_PREFIX if questions else settings.EMBEDDING_DOCUMENT_PREFIX
    inputs = [prefix + mask(text)[:CHARACTERS] for text in texts]
    timeout = settings.EMBEDDING_TIMEOUT if urgent else BACKGROUND_SECONDS
    with waiting_in(question_threads, merchant.pk if merchant else None) if urgent else nullcontext():
        if settings.EMBEDDING_URL:
            found = _in_batches(inputs, merchant, timeout, 0 if urgent else BACKGROUND_RETRIES)
        else:
            found = _in_process(inputs, timeout if urgent else -1)
    try:
        vectors = np.array(found, np.float32).reshape(len(texts), -1)
    except (TypeError, ValueError) as error:
        raise Unavailable("the vectors are malformed") from error
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not (np.isfinite(lengths).all() and lengths.all()):
        raise Unavailable("the vectors are malformed")
    return vectors / lengths


def _in_batches(inputs: list[str], merchant: Merchant | None, timeout: float, retries: int) -> list[Any]:
    found = []
    for start in range(0, len(inputs), settings.EMBEDDING_BATCH):
        found += _through_endpoint(
            inputs[start : start + settings.EMBEDDING_BATCH], merchant, timeout, retries
        )
    return found


def _through_endpoint(
    inputs: list[str], merchant: Merchant | None, timeout: float, retries: int
) -> list[Any]:
    def call() -> dict[str, Any]:
        body = {"model": settings.EMBEDDING_MODEL, "input": inputs, "encoding_format": "float"}
        server = endpoint(settings.EMBEDDING_URL, settings.EMBEDDING_KEY)
        return server.post("/embeddings", body, timeout=timeout, retries=retries)

    if merchant is None:
        answer = call()
    else:
        with metered(merchant, "embedding", sum(map(len, inputs))) as spent:
            answer = call()
            spent.tokens = tokens_reported(answer, spent.tokens)
    try:
        by_index = {item.get("index", i): item["embedding"] for i, item in enumerate(answer["data"])}
        return [by_index[i] for i in range(len(inputs))]
    except (KeyError, TypeError, AttributeError) as error:
        raise Unavailable("the reply holds no vectors") from error


def _in_process(inputs: list[str], patience: float) -> Any:
    if not _local_lock.acquire(timeout=patience):
        raise Unavailable("the model is busy or still loading")
    try:
        if model := _local_model(settings.EMBEDDING_MODEL):
            return model.encode(inputs, show_progress_bar=False)
        raise Unavailable(f"{settings.EMBEDDING_MODEL} could not be loaded")
    finally:
        _local_lock.release()


@cache
def _local_model(name: str) -> Any:
    """None is remembered too, so that a missing model is not fetched again for each question."""
    try:
        return import_module("sentence_transformers").SentenceTransformer(name)
    except (ImportError, OSError, ValueError) as error:
        logger.error("Cannot load %s (%s). It needs: pip install '.[local]'", name, str(error)[:200])
        return None


def load_early() -> None:
    """Loading a local model takes many seconds; questions go on without it meanwhile."""
    if settings.EMBEDDING_MODEL and not settings.EMBEDDING_URL:
        with _local_lock:
            _local_model(settings.EMBEDDING_MODEL)
