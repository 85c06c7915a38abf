"""The one client for an OpenAI-compatible chat endpoint. Its output is untrusted."""

import json
import re
from contextlib import suppress
from typing import Any

from django.conf import settings

from knowledge.ai.budget import metered, tokens_reported
from knowledge.ai.endpoint import Unavailable, endpoint
from knowledge.tenants.models import Merchant

MAX_TOKENS = 400
RETRIES = 1
_THINKING = re.compile(r"^.*</think(?:ing)?>|<think(?:ing)?>.*$", re.DOTALL)


def is_available(merchant: Merchant) -> bool:
    return bool(settings.LLM_URL) and merchant.ai_consent


def complete(messages: list[dict[str, str]], merchant: Merchant, purpose: str) -> str:
    """The caller has masked personal details: only it knows which parts are a customer's."""
    body = {"model": settings.LLM_MODEL, "messages": messages, "temperature": 0, "max_tokens": MAX_TOKENS}
    with metered(merchant, purpose, sum(len(message["content"]) for message in messages)) as spent:
        server = endpoint(settings.LLM_URL, settings.LLM_KEY)
        answer = server.post(
            "/chat/completions", body | settings.LLM_EXTRA, timeout=settings.LLM_TIMEOUT, retries=RETRIES
        )
        spent.tokens = tokens_reported(answer, spent.tokens)
    with suppress(KeyError, IndexError, TypeError):
        if isinstance(content := answer["choices"][0]["message"]["content"], str):
            return content
    raise Unavailable("the reply holds no text")


def parse_object(text: str) -> dict[str, Any] | None:
    """The first JSON object, past thinking tags, code fences and chatter.

    Of a truncated one, the complete members are kept; half a sentence must never reach a customer.
    """
    text = _THINKING.sub("", text[:50_000])
    decoder = json.JSONDecoder(strict=False)
    for start in [found.start() for found in re.finditer("{", text)][:5]:
        rest = text[start:]
        cuts = [found.start() for found in re.finditer(r',\s*(?:["}]|$)', rest)][::-1][:20]
        for candidate in (rest, rest + "}", *(rest[:cut] + "}" for cut in cuts)):
            with suppress(ValueError, RecursionError):
                return decoder.raw_decode(candidate)[0]
    return None
