"""Log lines that carry a request id, and nothing that a customer wrote."""

import logging
import re
import traceback
from contextvars import ContextVar
from typing import Any

from knowledge.text.privacy import mask

request_id = ContextVar("request_id", default="-")
# An API key, or the login in a URL.
_SECRET = re.compile(r"skb_[a-z]+_[0-9a-f]{7,}|(?<=://)[^/@\s]+(?=@)")
MAX_CHAINED_ERRORS = 3


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None
        message = record.getMessage()
        # Addresses hold tokens and callers' ids, and an error may quote anything.
        if hasattr(record, "request"):
            message = "A request failed"
        elif record.exc_info:
            message = str(record.msg).partition(":")[0]
        line = f"{self.formatTime(record)} {record.levelname} {record.name} [{request_id.get()}] "
        line += mask(_SECRET.sub("[secret]", message))
        if record.exc_info:
            line += self.formatException(record.exc_info)
        return line

    def formatException(self, details: Any) -> str:
        """Return the traceback and the type of an error and of its causes, without their messages."""
        error = details[1]
        lines: list[str] = []
        while error and len(lines) < MAX_CHAINED_ERRORS:
            kind = type(error).__name__
            if sqlstate := getattr(error, "sqlstate", ""):
                kind += f" {sqlstate}"
            lines.append("\n" + "".join(traceback.format_tb(error.__traceback__)) + kind)
            error = error.__cause__
        return "".join(lines)
