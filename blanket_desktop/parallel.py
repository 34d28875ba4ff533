"""All cores for NumPy work, which releases the GIL in its large operations."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_this_thread = threading.local()


def core_count() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def map_threads(work: Callable[[Task], Answer], tasks: Iterable[Task]) -> list[Answer]:
    """`work` on every task, in order. Calls made from inside `work` run on its own thread."""
    return list(stream_threads(work, tasks))


def stream_threads(work: Callable[[Task], Answer], tasks: Iterable[Task]) -> Iterator[Answer]:
    """Like `map_threads`, but yields each answer in turn, so the caller can report progress."""
    pending = list(tasks)
    if len(pending) < 2 or getattr(_this_thread, "is_worker", False):
        yield from map(work, pending)
        return
    # One BLAS thread each: the passes between products then run in parallel too.
    with (
        _blas().limit(limits=1),
        ThreadPoolExecutor(core_count(), initializer=_mark_worker) as pool,
    ):
        yield from pool.map(work, pending)


def blocks(count: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `count` rows."""
    size = max(1, size)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def _mark_worker() -> None:
    _this_thread.is_worker = True


@cache
def _blas() -> Any:
    import numpy  # noqa: F401  (the controller only sees libraries that are loaded)

    return ThreadpoolController().select(user_api="blas")
