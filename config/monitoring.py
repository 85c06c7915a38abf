"""What the operator sees of a running service: request ids, a line a request, health and metrics."""

import logging
import re
import time
import uuid
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare

from config.logs import request_id
from config.runtime.storage import storage_fault
from knowledge import telemetry
from knowledge.web.middleware import Handler

logger = logging.getLogger("shopkb.requests")


def observe_requests(get_response: Handler) -> Handler:
    """Give each request an id, and record its duration and status in the metrics and the log."""

    def middleware(request: HttpRequest) -> HttpResponse:
        given = request.headers.get("X-Request-ID", "")
        started = time.monotonic()
        request_id.set(given if re.fullmatch(r"[A-Za-z0-9-]{8,64}", given) else uuid.uuid4().hex[:16])
        response = get_response(request)
        seconds = time.monotonic() - started
        response["X-Request-ID"] = request_id.get()
        route = request.resolver_match.view_name if request.resolver_match else "other"
        # Pages are many and each would add a dozen series.
        telemetry.observe("shopkb_request_seconds", seconds, route=route.partition(":")[0])
        telemetry.count("shopkb_responses_total", status=f"{response.status_code // 100}xx")
        if route not in ("health", "prometheus"):
            logger.info("%.7s %s %d %.0f ms", request.method, route, response.status_code, 1000 * seconds)
        return response

    return middleware


def health(request: HttpRequest) -> JsonResponse:
    try:
        fault = storage_fault()
    except DatabaseError:
        fault = "the database does not answer"
    return JsonResponse({"status": fault or "ok"}, status=503 if fault else 200)


def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.METRICS_TOKEN
    if not (token and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}")):
        raise Http404
    return HttpResponse("\n".join(telemetry.exposition()) + "\n", "text/plain; version=0.0.4; charset=utf-8")


def stamp_task(headers: dict[str, Any], **_: Any) -> None:
    """Add the time and the current request id to a task that is being queued."""
    headers |= {"queued_at": time.time(), "request_id": request_id.get()}


def note_task(task: Any, **_: Any) -> None:
    """Take over the request id of a task that is starting, and record how long it waited."""
    request_id.set(getattr(task.request, "request_id", "-"))
    if queued_at := getattr(task.request, "queued_at", 0):
        telemetry.task_started(queued_at, task.request.delivery_info["routing_key"])


def start_flushing(**_: Any) -> None:
    telemetry.keep_flushing()
