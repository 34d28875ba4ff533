"""All cores for NumPy work, which releases the GIL in its large operations."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_this_thread = threading.local()


class _OneBlasThread(ContextDecorator):
    """Keeps BLAS to one thread while any caller is inside.

    Our own threads also run the passes between products in parallel. And on a busy machine BLAS's
    threads wait for each other, which can make a small product a hundred times slower.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0
        self._limits: dict[Any, Any] = {}

    def __enter__(self) -> None:
        with self._lock:
            if (blas := _blas("scipy.linalg._fblas" in sys.modules)) not in self._limits:
                self._limits[blas] = blas.limit(limits=1)
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            while self._limits and not self._callers:
                self._limits.popitem()[1].restore_original_limits()


one_blas_thread = _OneBlasThread()


def core_count() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def map_threads(work: Callable[[Task], Answer], tasks: Iterable[Task]) -> list[Answer]:
    """`work` on every task, in order. Calls made from inside `work` run on its own thread."""
    return list(stream_threads(work, tasks))


def stream_threads(work: Callable[[Task], Answer], tasks: Iterable[Task]) -> Iterator[Answer]:
    """Like `map_threads`, but yields each answer in turn, so the caller can report progress."""
    pending = list(tasks)
    with one_blas_thread:
        if len(pending) < 2 or getattr(_this_thread, "is_worker", False):
            yield from map(work, pending)
            return
        with ThreadPoolExecutor(core_count(), initializer=_mark_worker) as pool:
            yield from pool.map(work, pending)


def blocks(count: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `count` rows."""
    size = max(1, size)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def _mark_worker() -> None:
    _this_thread.is_worker = True


@cache
def _blas(has_scipy: bool) -> Any:
    """A controller only sees the libraries that are loaded, and SciPy brings its own."""
    import numpy  # noqa: F401

    return ThreadpoolController().select(user_api="blas")
