"""Keeping prepared data, loaded checkpoints and what is computed from them in memory.

Each cache is bounded in bytes, so that many small things all stay ready, and a few large ones cannot pile up.
One thing counts for a share of its cache at most, or a very large one would be computed again at every use.
"""

import pickle
import threading
import weakref
from collections.abc import Callable, Hashable
from typing import Any, Concatenate, cast

from cachetools import LRUCache, cached

lazy from engine.runs.store import Run

KEPT_BYTES = 120_000_000  # as pickles; in memory, lists of words take a few times that
LOADED_BYTES = 250_000_000
LOADED_OVERHEAD = 2_000_000  # of a model, however small it is
RESULT_BYTES = 80_000_000
RESULT_OVERHEAD = 20_000  # for its key and its Python objects


def weigh(value: object) -> int:
    arrays: list[pickle.PickleBuffer] = []  # counted without being copied
    return len(pickle.dumps(value, 5, buffer_callback=arrays.append)) + sum(a.raw().nbytes for a in arrays)


_kept: LRUCache[Hashable, Any] = LRUCache(
    KEPT_BYTES, getsizeof=lambda value: min(weigh(value), KEPT_BYTES // 2)
)
_loaded: LRUCache[Hashable, tuple[Any, int]] = LRUCache(LOADED_BYTES, getsizeof=lambda held: held[1])
_results: LRUCache[Hashable, Any] = LRUCache(
    RESULT_BYTES, getsizeof=lambda value: min(RESULT_OVERHEAD + weigh(value), RESULT_BYTES // 4)
)
_lock = threading.Lock()


def keep_prepared[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    return cast(
        Callable[P, T], cached(_kept, key=lambda *arguments: (function, *arguments), lock=_lock)(function)
    )


def keep_result[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """For what several views ask of one model or data set. The keys keep neither of those alive."""

    def key(*arguments: Hashable, **named: Hashable) -> Hashable:
        return function, *named, *map(_held_weakly, [*arguments, *named.values()])

    return cast(Callable[P, T], cached(_results, key=key, lock=_lock)(function))


def _held_weakly(value: Hashable) -> Hashable:
    """If it is compared by its identity, nothing can ask for it again once it has gone."""
    return weakref.ref(value) if type(value).__hash__ is object.__hash__ else value


type Loader[**P, T] = Callable[Concatenate[Run, P], T]


def keep_loaded[**P, T](load: Loader[P, T]) -> Loader[P, T]:
    """For a function that makes a model of a run's checkpoint, which all its views then share."""

    @cached(_loaded, key=lambda *arguments: (load, *arguments), lock=_lock)
    def with_size(run: Run, *arguments: Any) -> tuple[T, int]:
        size = LOADED_OVERHEAD + (run.head.size if run.head else 0)
        return cast(Any, load)(run, *arguments), min(size, LOADED_BYTES // 4)  # a few runs can be compared

    return cast(Loader[P, T], lambda *arguments: with_size(*arguments)[0])


def forget_prepared() -> None:
    with _lock:
        _kept.clear()
        _results.clear()
