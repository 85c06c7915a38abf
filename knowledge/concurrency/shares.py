"""Limits how many of a process's threads may be busy with one kind of slow thing."""

import threading
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager


class ShareTaken(Exception):
    """Every thread that this kind of work may have is in use."""


class ThreadShare:
    """Lets in `total` threads at once, and at most `each` of them for one owner, such as a merchant."""

    def __init__(self, total: int, each: int) -> None:
        self.total = max(total, 1)
        self.each = max(each, 1)
        self._held: Counter[Hashable] = Counter()
        self._released = threading.Condition()

    @contextmanager
    def slot(self, owner: Hashable, patience: float = 0) -> Iterator[None]:
        """Hold one thread of the share for the block. Raise ShareTaken if none is free in `patience` seconds."""

        def is_free() -> bool:
            return self._held.total() < self.total and self._held[owner] < self.each

        with self._released:
            if not self._released.wait_for(is_free, patience):
                raise ShareTaken
            self._held[owner] += 1
        try:
            yield
        finally:
            with self._released:
                self._held -= Counter([owner])  # Subtracting a Counter also drops an owner that reaches zero.
                self._released.notify_all()
