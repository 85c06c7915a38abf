"""Waits for an outside service with one deadline for the whole exchange.

httpx times each read by itself, so a server that sends a byte at a time never times out. A coroutine can be
cancelled wherever it is, so outside calls are coroutines that run on one event loop in the background.
"""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from cachetools import cached
from django.db import connection

T = TypeVar("T")
NAME_LOOKUP_THREADS = 128  # A lookup cannot be cancelled, so abandoned ones must not hold up new ones.


def wait_for(exchange: Coroutine[Any, Any, T], seconds: float) -> T:
    """Return the coroutine's result, or cancel it and raise TimeoutError once the seconds have passed."""
    if not connection.in_atomic_block:
        connection.close()  # Others can use the pool's connection meanwhile.
    future = asyncio.run_coroutine_threadsafe(asyncio.wait_for(exchange, seconds), _event_loop())
    return future.result()


@cached({}, condition=threading.Condition())
def _event_loop() -> asyncio.AbstractEventLoop:
    """Return the process's one background event loop, which the first call starts."""
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(NAME_LOOKUP_THREADS))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
