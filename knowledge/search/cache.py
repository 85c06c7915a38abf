"""Holds each merchant's index in memory, for articles and for passages alike."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, NamedTuple, Protocol, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache
from django.conf import settings


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


T = TypeVar("T", bound=Sized)


class Stamped(NamedTuple, Generic[T]):
    """An index, with the stamp of the data that it was built from."""

    stamp: Hashable
    value: T


class IndexCache(Generic[T]):
    """Keeps the indexes that were used last, up to SEARCH_CACHE_BYTES in all."""

    def __init__(self) -> None:
        self.entries: LRUCache[int, Stamped[T]] = LRUCache(settings.SEARCH_CACHE_BYTES, self._size)
        self._lock = Lock()
        self._build_locks: WeakValueDictionary[Hashable, Lock] = WeakValueDictionary()

    def _size(self, entry: Stamped[T]) -> int:
        return min(entry.value.nbytes, int(self.entries.maxsize))  # Even an oversized one is kept, alone.

    def get(self, merchant_id: int, stamp: Hashable, build: Callable[[T | None], T]) -> T:
        """Return the index with this stamp. `build` makes it, and is given the outdated one if there is any."""
        with self._lock:
            build_lock = self._build_locks.setdefault((merchant_id, stamp), Lock())
        with build_lock:  # A second caller waits, rather than build another.
            with self._lock:
                entry = self.entries.get(merchant_id)
            if entry and entry.stamp == stamp:
                return entry.value
            index = build(entry.value if entry else None)
            with self._lock:
                self.entries[merchant_id] = Stamped(stamp, index)
            return index
