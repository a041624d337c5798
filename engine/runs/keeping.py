"""Keeping prepared data in memory, by size, so that a class's many small files all stay ready."""

import pickle
import threading
from collections.abc import Callable, Hashable
from typing import Any, cast

from cachetools import LRUCache, cached

KEPT_BYTES = 120_000_000  # as pickles; in memory, lists of words take a few times that


def weigh(value: object) -> int:
    arrays: list[pickle.PickleBuffer] = []  # counted without being copied
    return len(pickle.dumps(value, 5, buffer_callback=arrays.append)) + sum(a.raw().nbytes for a in arrays)


# However large, the latest stays: its slices would otherwise prepare it again and again.
_kept: LRUCache[Hashable, Any] = LRUCache(
    KEPT_BYTES, getsizeof=lambda value: min(weigh(value), KEPT_BYTES // 2)
)
_lock = threading.Lock()


def keep_prepared[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    return cast(
        Callable[P, T], cached(_kept, key=lambda *arguments: (function, *arguments), lock=_lock)(function)
    )


def forget_prepared() -> None:
    with _lock:
        _kept.clear()
