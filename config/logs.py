"""Log lines that carry a request id, and nothing that a customer wrote."""

import logging
import re
import traceback
from contextvars import ContextVar
from typing import Any

from knowledge.text.privacy import mask

request_id = ContextVar("request_id", default="-")
_KEY = re.compile(r"skb_[a-z]+_[0-9a-f]{7,}|(?<=://)[^/@\s]+(?=@)")


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None
        said = record.getMessage()
        if hasattr(record, "request") or record.exc_info:
            # Addresses hold tokens and callers' ids, and an error may quote anything.
            said = "A request failed" if hasattr(record, "request") else str(record.msg).partition(":")[0]
        line = f"{self.formatTime(record)} {record.levelname} {record.name} [{request_id.get()}] "
        return (
            line
            + mask(_KEY.sub("[secret]", said))
            + (self.formatException(record.exc_info) if record.exc_info else "")
        )

    def formatException(self, details: Any) -> str:
        """Where it happened and its kind, without its message."""
        error = details[1]
        lines: list[str] = []
        while error and len(lines) < 3:
            kind = " ".join(filter(None, [type(error).__name__, getattr(error, "sqlstate", "")]))
            lines.append("\n" + "".join(traceback.format_tb(error.__traceback__)) + kind)
            error = error.__cause__
        return "".join(lines)
