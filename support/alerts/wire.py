"""The request that each service expects, and how it says that it took the message."""

import hmac
import json
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any

from support.models import AlertChannel, Delivery, EventType, Service

TEXT_BYTES = {Service.WECOM: 2048, Service.DINGTALK: 18_000, Service.FEISHU: 18_000}


@dataclass(frozen=True)
class Request:
    body: bytes
    query: dict[str, str] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)


def batch(channel: AlertChannel, due: list[Delivery]) -> list[Delivery]:
    """As many as one message holds. Robots take about twenty a minute, so a burst is merged."""
    limit, size = TEXT_BYTES.get(Service(channel.service), 0), 0
    for count, delivery in enumerate(due):
        size += len(delivery.text.encode()) + 2
        if count and size > limit:
            return due[:count]
    return due


def request_for(channel: AlertChannel, deliveries: list[Delivery], now: float) -> Request:
    service, secret, seconds = Service(channel.service), channel.secret, str(int(now))
    if service == Service.WEBHOOK:
        [delivery] = deliveries
        body = _json(
            delivery.event.payload
            if delivery.event
            else {"id": None, "type": "message", "text": delivery.text}
        )
        signature = hmac.new(secret.encode(), f"{seconds}.".encode() + body, "sha256").hexdigest()
        return Request(
            body, headers={"X-ShopKB-Timestamp": seconds, "X-ShopKB-Signature": f"sha256={signature}"}
        )
    text = (
        "\n\n".join(delivery.text for delivery in deliveries)
        .encode()[: TEXT_BYTES[service]]
        .decode(errors="ignore")
    )
    everyone = any(delivery.event and delivery.event.kind == EventType.ESCALATED for delivery in deliveries)
    if service == Service.WECOM:
        return Request(
            _json({"msgtype": "text", "text": {"content": text, "mentioned_list": ["@all"] * everyone}})
        )
    if service == Service.DINGTALK:
        stamp = str(int(now * 1000))
        query = {"timestamp": stamp, "sign": _sign(secret, f"{stamp}\n{secret}")} if secret else {}
        return Request(
            _json({"msgtype": "text", "text": {"content": text}, "at": {"isAtAll": everyone}}), query
        )
    signed = {"timestamp": seconds, "sign": _sign(f"{seconds}\n{secret}", "")} if secret else {}
    return Request(
        _json(
            {"msg_type": "text", "content": {"text": text + '<at user_id="all"></at>' * everyone}, **signed}
        )
    )


def complaint(channel: AlertChannel, body: bytes) -> str:
    """Robots answer 200 even when they refuse. Empty when all is well."""
    if channel.service == Service.WEBHOOK:
        return ""
    try:
        answer = json.loads(body)
        code = answer["code" if channel.service == Service.FEISHU else "errcode"]
    except (ValueError, KeyError, TypeError):
        return "not a robot's answer"
    return "" if code == 0 else f"{code} {answer.get('errmsg') or answer.get('msg') or ''}"[:200]


def _json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def _sign(key: str, message: str) -> str:
    return b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()
