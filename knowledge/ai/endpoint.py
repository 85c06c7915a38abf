"""An OpenAI-compatible endpoint, with retries for background work and a breaker for waiting customers."""

import json
import logging
import time
from functools import cache
from typing import Any

import httpx

from knowledge.tenants import telemetry

logger = logging.getLogger(__name__)

REST_SECONDS = 30
LONGEST_BACKOFF = 30


class Unavailable(Exception):
    """The caller goes on without the model, and says so."""


class Endpoint:
    def __init__(self, url: str, key: str) -> None:
        self.url = url.rstrip("/")
        self.client = httpx.Client(headers={"Authorization": f"Bearer {key}"} if key else {})
        self.resting_until = 0.0

    def post(self, route: str, body: dict[str, Any], *, timeout: float, retries: int = 0) -> dict[str, Any]:
        now = time.monotonic()
        if now < self.resting_until:
            raise Unavailable("the endpoint failed a moment ago")
        if self.resting_until:
            self.resting_until = now + timeout  # One caller tries again while the others go on.
        try:
            answer = self._retrying(self.url.removesuffix(route) + route, body, timeout, retries)
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            status = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else None
            # One merchant's unacceptable text must not switch the model off for all.
            self.resting_until = 0 if status in (400, 413, 422) else time.monotonic() + REST_SECONDS
            cause = f"HTTP {status}" if status else type(error).__name__
            telemetry.count("shopkb_model_calls_total", route=route, outcome="failed")
            logger.warning("The model endpoint failed on %s: %s", route, cause)
            raise Unavailable(cause) from error
        self.resting_until = 0
        telemetry.count("shopkb_model_calls_total", route=route, outcome="ok")
        return answer

    def _retrying(self, url: str, body: dict[str, Any], timeout: float, retries: int) -> dict[str, Any]:
        for attempt in range(retries):
            try:
                return self._once(url, body, timeout)
            except httpx.HTTPStatusError as error:
                if error.response.status_code != 429 and error.response.status_code < 500:
                    raise
                asked = error.response.headers.get("Retry-After", "")
                time.sleep(min(int(asked) if asked.isdecimal() else 2**attempt / 2, LONGEST_BACKOFF, timeout))
        return self._once(url, body, timeout)

    def _once(self, url: str, body: dict[str, Any], timeout: float) -> dict[str, Any]:
        deadline, received = time.monotonic() + timeout, bytearray()
        with self.client.stream("POST", url, json=body, timeout=timeout) as response:
            response.raise_for_status()
            for chunk in response.iter_bytes():
                # httpx times each read, so a server that trickles would never time out.
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("too slow")
                received += chunk
        answer = json.loads(received)
        if not isinstance(answer, dict):
            raise ValueError("not a JSON object")
        return answer


@cache
def endpoint(url: str, key: str) -> Endpoint:
    return Endpoint(url, key)
